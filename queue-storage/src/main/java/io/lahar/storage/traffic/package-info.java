/** Measures a group's load, and finds the bounds that even it out. Not API. */
@NullMarked
package io.lahar.storage.traffic;

import org.jspecify.annotations.NullMarked;
