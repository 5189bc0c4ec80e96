/** A cluster of separate processes on loopback. */
@NullMarked
package io.lahar.torture.cluster;

import org.jspecify.annotations.NullMarked;
