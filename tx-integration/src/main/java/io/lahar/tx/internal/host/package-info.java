/** The logic of the transaction host, which a coprocessor runs in one region. Not API. */
@NullMarked
package io.lahar.tx.internal.host;

import org.jspecify.annotations.NullMarked;
