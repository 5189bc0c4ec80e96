/** Keeps a copy of a table, and the number of its rows, from a table trigger. */
@NullMarked
package io.lahar.examples.replica;

import org.jspecify.annotations.NullMarked;
