/** The ordered key space: where an event falls in it, and how it is divided. Not API. */
@NullMarked
package io.lahar.storage.keyspace;

import org.jspecify.annotations.NullMarked;
