package io.lahar.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.List;

/** Counts committed events, with a sum of their names that shows a loss or a double. */
final class Tally {
  private long count;
  private long checksum;
  private long nearestGoal = Long.MAX_VALUE;

  synchronized void add(long events, long sumOfNames) {
    count += events;
    checksum += sumOfNames;
    if (count >= nearestGoal) {
      nearestGoal = Long.MAX_VALUE;
      notifyAll();
    }
  }

  void add(List<byte[]> payloads) {
    add(payloads.size(), payloads.stream().mapToLong(Payloads::nameOf).sum());
  }

  synchronized long count() {
    return count;
  }

  synchronized long checksum() {
    return checksum;
  }

  /**
   * Waits until it has as many events as were produced, and throws unless they are the same ones.
   */
  void awaitSameAs(Tally produced) throws InterruptedException {
    awaitCount(produced.count());
    checkState(
        count() == produced.count() && checksum() == produced.checksum(),
        "What was consumed differs from what was produced.");
  }

  synchronized void awaitCount(long goal) throws InterruptedException {
    while (count < goal) {
      long before = count;
      nearestGoal = Math.min(nearestGoal, goal);
      Stopwatch waited = Stopwatch.createStarted();
      wait(Duration.ofMinutes(1).toMillis());
      checkState(
          count > before || waited.elapsed().toSeconds() < 59,
          "Nothing was consumed for a minute.");
    }
  }
}
