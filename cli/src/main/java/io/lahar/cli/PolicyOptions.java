package io.lahar.cli;

import io.lahar.client.RetryPolicy;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A change to a group's retry policy. */
final class PolicyOptions {
  @Mixin RetryOptions retries = new RetryOptions();

  @Option(
      names = "--later-events",
      paramLabel = "wait|overtake|hold",
      description =
          "What the later events of a failed event's key do. With hold they wait for its dead letter too (default: wait).")
  RetryPolicy.@Nullable LaterEvents laterEvents;

  RetryPolicy over(RetryPolicy base) {
    return retries
        .over(base)
        .withLaterEvents(Objects.requireNonNullElse(laterEvents, base.laterEvents()));
  }
}
