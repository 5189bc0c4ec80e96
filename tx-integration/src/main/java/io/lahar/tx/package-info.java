/** Tables and errors, as a transaction's user meets them. */
@NullMarked
package io.lahar.tx;

import org.jspecify.annotations.NullMarked;
