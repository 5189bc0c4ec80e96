/** The threads behind a worker. Not part of the public API. */
@NullMarked
package io.lahar.client.internal.worker;

import org.jspecify.annotations.NullMarked;
