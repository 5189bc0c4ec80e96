/** What runs in RegionServers. Table descriptors name the public classes; nothing else is API. */
@NullMarked
package io.lahar.coprocessor;

import org.jspecify.annotations.NullMarked;
