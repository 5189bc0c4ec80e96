/** Events that have left the stream to wait or have died, and the takes that move them. Not API. */
@NullMarked
package io.lahar.storage.waiting;

import org.jspecify.annotations.NullMarked;
