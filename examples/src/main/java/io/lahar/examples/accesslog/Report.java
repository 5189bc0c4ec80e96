package io.lahar.examples.accesslog;

import java.util.List;
import java.util.Map;

/**
 * What a log held.
 *
 * @param pages the views of each page, most viewed first
 * @param firstRejected the first few lines that were not hits
 * @param failedBatches how many batches were made to fail halfway, and were rolled back
 */
public record Report(
    long rejected,
    long visitors,
    Map<String, Long> pages,
    List<LogLine> firstRejected,
    int failedBatches) {
  public long hits() {
    return pages.values().stream().mapToLong(Long::longValue).sum();
  }
}
