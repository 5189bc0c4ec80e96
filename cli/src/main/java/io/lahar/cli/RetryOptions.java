package io.lahar.cli;

import io.lahar.client.RetryPolicy;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How many times, and how soon, a failed event is tried. */
final class RetryOptions {
  @Option(
      names = "--max-attempts",
      paramLabel = "N",
      description = "After N failures an event is a dead letter (a new group's default: 20).")
  @Nullable Integer maxAttempts;

  @Option(
      names = "--backoff",
      paramLabel = "DURATION",
      description = "The first delay of a retry, which then doubles (a new group's default: 1s).")
  @Nullable Duration backoff;

  RetryPolicy over(RetryPolicy base) {
    return new RetryPolicy(
        Objects.requireNonNullElse(maxAttempts, base.maxAttempts()),
        Objects.requireNonNullElse(backoff, base.backoff()),
        base.laterEvents());
  }
}
