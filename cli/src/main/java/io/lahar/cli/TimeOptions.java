package io.lahar.cli;

import io.lahar.client.TimeRange;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The event times that a command is to read, in a group that is routed by time. */
final class TimeOptions {
  @Option(
      names = "--from",
      paramLabel = "TIME",
      description = "Only events from this time on, as in 2027-01-31T09:00:00Z.")
  @Nullable Instant from;

  @Option(names = "--to", paramLabel = "TIME", description = "Only events before this time.")
  @Nullable Instant to;

  Optional<TimeRange> range() {
    return from == null && to == null
        ? Optional.empty()
        : Optional.of(
            new TimeRange(
                Objects.requireNonNullElse(from, Instant.MIN),
                Objects.requireNonNullElse(to, Instant.MAX)));
  }
}
