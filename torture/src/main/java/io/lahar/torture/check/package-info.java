/** The checker and the records that it reads. Nothing here uses Lahar's code. */
@NullMarked
package io.lahar.torture.check;

import org.jspecify.annotations.NullMarked;
