/** Lahar's public API. Start at {@link io.lahar.client.LaharClient}. */
@NullMarked
package io.lahar.client;

import org.jspecify.annotations.NullMarked;
