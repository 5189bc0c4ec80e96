/** Manages queues, groups and tables. Not part of the public API. */
@NullMarked
package io.lahar.client.internal.admin;

import org.jspecify.annotations.NullMarked;
