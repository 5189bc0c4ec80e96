/** Events, and the rows that hold them. Not API. */
@NullMarked
package io.lahar.storage.pack;

import org.jspecify.annotations.NullMarked;
