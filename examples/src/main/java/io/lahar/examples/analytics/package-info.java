/**
 * Web analytics in fixed space: sketches for each partition, merged for a report. Start at {@link
 * io.lahar.examples.analytics.WebAnalytics}.
 */
@NullMarked
package io.lahar.examples.analytics;

import org.jspecify.annotations.NullMarked;
