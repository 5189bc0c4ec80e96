package io.lahar.torture;

import com.google.common.collect.Multiset;
import io.lahar.torture.check.Violations;

/**
 * How a run ended.
 *
 * @param events how many were committed to the two queues
 */
record Report(long events, Multiset<Fault> faults, Multiset<Violations.Kind> violations) {
  String toJson() {
    return "{\"events\": %s, \"faults\": %s, \"violations\": %s}"
        .formatted(events, faults.size(), violations.size());
  }
}
