/** How far a group has come. Pure values. Not API. */
@NullMarked
package io.lahar.storage.cursor;

import org.jspecify.annotations.NullMarked;
