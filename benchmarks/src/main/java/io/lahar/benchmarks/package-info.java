/** JMH suites. Each trial has a fresh server, in a process of its own. */
@NullMarked
package io.lahar.benchmarks;

import org.jspecify.annotations.NullMarked;
