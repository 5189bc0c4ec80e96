/** The workload, which uses only Lahar's public API. */
@NullMarked
package io.lahar.torture.client;

import org.jspecify.annotations.NullMarked;
