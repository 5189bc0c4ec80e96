/** The client's side of transactions. Not API. */
@NullMarked
package io.lahar.tx.internal.client;

import org.jspecify.annotations.NullMarked;
