/** The implementation of the client. Not part of the public API. */
@NullMarked
package io.lahar.client.internal;

import org.jspecify.annotations.NullMarked;
