/**
 * Measures candidate keys in fixed memory, and recommends a routing. Start at {@link
 * io.lahar.cli.advice.Advice}.
 */
@NullMarked
package io.lahar.cli.advice;

import org.jspecify.annotations.NullMarked;
