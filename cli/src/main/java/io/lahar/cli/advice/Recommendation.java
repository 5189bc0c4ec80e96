package io.lahar.cli.advice;

import java.util.List;
import java.util.Locale;

/**
 * A routing and a size.
 *
 * @param command creates the group
 * @param followUps the commands to run after it
 */
record Recommendation(
    Model model,
    List<String> keys,
    int partitions,
    String reason,
    String command,
    List<String> followUps) {
  enum Model {
    ENTITY,
    TENANT,
    GEO,
    GRAPH,
    TIME,
    SPREAD;

    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
