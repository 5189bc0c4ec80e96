/** Reading a range of a queue in order: what a client asks, and what a region answers. Not API. */
@NullMarked
package io.lahar.storage.read;

import org.jspecify.annotations.NullMarked;
