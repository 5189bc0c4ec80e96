/** The {@code lahar} command. */
@NullMarked
package io.lahar.cli;

import org.jspecify.annotations.NullMarked;
