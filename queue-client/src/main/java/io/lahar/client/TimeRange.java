package io.lahar.client;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Instant;

/** The event times from one up to but not including another, to the millisecond. */
public record TimeRange(Instant from, Instant to) {
  public TimeRange {
    checkArgument(
        from.isBefore(to),
        "A time range must end after it starts, and %s is not after %s.",
        to,
        from);
  }

  public static TimeRange since(Instant from) {
    return new TimeRange(from, Instant.MAX);
  }

  public static TimeRange before(Instant to) {
    return new TimeRange(Instant.MIN, to);
  }
}
