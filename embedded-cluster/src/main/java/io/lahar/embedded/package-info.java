/** A real HBase and ZooKeeper in one process, with Lahar installed. */
@NullMarked
package io.lahar.embedded;

import org.jspecify.annotations.NullMarked;
