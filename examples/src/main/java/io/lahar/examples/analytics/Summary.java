package io.lahar.examples.analytics;

import java.util.List;
import java.util.OptionalLong;

/**
 * The traffic so far. The number of views is exact, and the rest are estimates.
 *
 * @param visitors within 2.5%, nearly always
 * @param topPages the most viewed first
 * @param medianResponseMillis within 2% of the middle by rank, nearly always; empty with no views
 */
public record Summary(
    long views, long visitors, List<Page> topPages, OptionalLong medianResponseMillis) {
  /** A page, and certain bounds on its views. They are at most 0.35% of all views apart. */
  public record Page(String path, long leastViews, long mostViews) {}
}
