/** Who subscribes to which object. Not API. */
@NullMarked
package io.lahar.storage.graph;

import org.jspecify.annotations.NullMarked;
