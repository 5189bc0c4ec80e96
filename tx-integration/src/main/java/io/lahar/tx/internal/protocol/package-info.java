/** The messages between clients and the transaction host. Not API. */
@NullMarked
package io.lahar.tx.internal.protocol;

import org.jspecify.annotations.NullMarked;
