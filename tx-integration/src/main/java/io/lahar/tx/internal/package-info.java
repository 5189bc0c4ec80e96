/** What both ends of a transaction share. Not API. */
@NullMarked
package io.lahar.tx.internal;

import org.jspecify.annotations.NullMarked;
