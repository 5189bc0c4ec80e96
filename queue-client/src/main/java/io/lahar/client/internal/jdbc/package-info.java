/** Makes a handler's work in an SQL database take effect once. Not part of the public API. */
@NullMarked
package io.lahar.client.internal.jdbc;

import org.jspecify.annotations.NullMarked;
