package io.lahar.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Lists;
import io.lahar.client.BatchLimits;
import io.lahar.client.LaharAdmin;
import io.lahar.client.LaharClient;
import io.lahar.client.ReceivedEvent;
import io.lahar.client.TimeRange;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** Prints events without consuming them. */
@Command(name = "peek", description = "Print events without consuming them.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
final class PeekCommand implements Callable<Integer> {
  private static final int DEFAULT_EVENTS = 100;

  @ParentCommand Lahar lahar;
  @Mixin QueueArgument queue;
  @Mixin Format format;
  @Mixin TimeOptions times;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "GROUP",
      description =
          "Print what this group would get next, and not the oldest events that are kept.")
  @Nullable String group;

  @Option(
      names = "--max",
      paramLabel = "N",
      description = "Print at most N events (default: 100), and 64 MiB.")
  int max = DEFAULT_EVENTS;

  @Override
  public Integer call() throws IOException {
    checkArgument(
        max >= 1 && max <= BatchLimits.MOST_EVENTS,
        "--max must be from 1 to %s, not %s.",
        BatchLimits.MOST_EVENTS,
        max);
    checkArgument(
        group != null || times.range().isEmpty(),
        "--from and --to need a group that is routed by time.");
    BatchLimits limits = new BatchLimits(max, BatchLimits.MOST_BYTES);
    try (LaharClient client = lahar.connect()) {
      List<ReceivedEvent<byte[]>> events = read(client.admin(), limits);
      if (format.json) {
        lahar.console().printJson(Lists.transform(events, EventListings::json));
      } else {
        lahar.console().printPayloads(events);
      }
      if (events.size() == max) {
        lahar.console().say("Stopped after " + Console.count(max, "event") + ". --max shows more.");
      }
    }
    return 0;
  }

  private List<ReceivedEvent<byte[]>> read(LaharAdmin admin, BatchLimits limits) {
    if (group == null) {
      return admin.peek(queue.ref(), limits);
    }
    Optional<TimeRange> range = times.range();
    return range.isPresent()
        ? admin.peek(queue.ref(), group, range.get(), limits)
        : admin.peek(queue.ref(), group, limits);
  }
}
