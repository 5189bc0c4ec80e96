package io.lahar.cli.advice;

import java.util.List;
import java.util.Optional;

/**
 * What was measured of one key. Every share is of all events, with the key or without.
 *
 * @param firstMissing the position of the first event without the key, or zero
 * @param countError the most by which a count in {@code top} is too high; zero if all is exact
 * @param top the most frequent values, but for any that could be there by the sketch's error alone
 */
record KeyFigures(
    String name,
    ValueCheck.Result values,
    long events,
    long present,
    long firstMissing,
    long distinct,
    long countError,
    List<Frequent> top,
    Optional<LookAlikes> lookAlikes,
    Load load) {
  static final double HEAVY_SHARE = 0.1;
  static final double DOMINANT_SHARE = 0.5;

  /** A value, and how many of all the events have it. */
  record Frequent(KeyValue value, long count, long events) {
    double share() {
      return (double) count / events;
    }

    /** In a handful of events, a single one has a large share and means nothing. */
    boolean reaches(double threshold) {
      return count > 1 && share() >= threshold;
    }
  }

  Role role() {
    return values.role();
  }

  boolean isExact() {
    return countError == 0;
  }

  /** If no value stands out from the error, the mean share is the best that is known. */
  double topShare() {
    if (top.isEmpty()) {
      return distinct == 0 ? 0 : (double) present / distinct / events;
    }
    return top.getFirst().share();
  }

  double missingShare() {
    return (double) (events - present) / events;
  }

  boolean isHeavy() {
    return !top.isEmpty() && top.getFirst().reaches(HEAVY_SHARE);
  }

  boolean isDominated() {
    return !top.isEmpty() && top.getFirst().reaches(DOMINANT_SHARE);
  }

  /** Whether there is anything to keep in order. The margin is for the sketch's error. */
  boolean repeats() {
    return distinct < 0.98 * present;
  }

  /** As in "about 1,200 values". */
  String distinctInWords() {
    return (isExact() ? "" : "about ") + Words.count(distinct, "value");
  }
}
