package io.lahar.torture;

import com.google.common.collect.Multiset;
import io.lahar.torture.check.Violations;
import java.time.Duration;

/**
 * How a run ended.
 *
 * @param events how many were committed to the two queues
 * @param longestStall the longest wait, after a fault, until money moved again
 */
record Report(
    long events,
    Multiset<Fault> faults,
    Multiset<Violations.Kind> violations,
    Duration longestStall) {
  String toJson() {
    return "{\"events\": %s, \"faults\": %s, \"violations\": %s}"
        .formatted(events, faults.size(), violations.size());
  }
}
