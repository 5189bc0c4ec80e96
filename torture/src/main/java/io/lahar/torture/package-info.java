/** The torture run: it conducts the faults, and reports what the checker finds. */
@NullMarked
package io.lahar.torture;

import org.jspecify.annotations.NullMarked;
