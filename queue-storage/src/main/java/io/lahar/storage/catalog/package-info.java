/** Queues, their groups and their layouts, and the tables that hold them. Not API. */
@NullMarked
package io.lahar.storage.catalog;

import org.jspecify.annotations.NullMarked;
