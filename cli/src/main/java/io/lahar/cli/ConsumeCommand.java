package io.lahar.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Throwables;
import com.google.common.collect.Streams;
import io.lahar.client.Batch;
import io.lahar.client.LaharClient;
import io.lahar.client.StopWorkerException;
import io.lahar.client.Worker;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** Prints events, as one of the group's workers. */
@Command(name = "consume", description = "Print each payload and a newline, and then commit.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
final class ConsumeCommand implements Callable<Integer> {

  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(5);

  // The reader may be a person at a pager.
  private static final Duration MAX_BATCH_TIME = Duration.ofHours(1);

  @ParentCommand Lahar lahar;
  @Mixin GroupArgument group;

  @Option(names = "--max", paramLabel = "N", description = "End after N events.")
  long max = Long.MAX_VALUE;

  @Option(
      names = "--json",
      description = "Print each event as a line of JSON, with its keys and whom it is for.")
  boolean json;

  @Mixin WorkerScope scope;
  @Mixin WorkerWait end;

  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private final AtomicLong printed = new AtomicLong();

  @Override
  public Integer call() throws IOException, InterruptedException {
    checkArgument(max >= 1, "--max must be 1 or more, not %s.", max);

    try (LaharClient client = lahar.connect()) {
      Worker worker =
          scope
              .worker(client, group)
              .stopAfter(max)
              .maxBatchTime(MAX_BATCH_TIME)
              .closeTimeout(CLOSE_TIMEOUT)
              .onError(error -> failure.compareAndSet(null, error))
              .start((tx, batch) -> print(batch));
      try (worker) {
        end.await(lahar.console(), client.admin(), group, worker, () -> failure.get() != null);
      }
      long repeated = printed.get() - worker.finishedEvents();
      if (repeated > 0) {
        lahar
            .console()
            .say(
                "The commit of "
                    + Console.count(repeated, "printed event")
                    + " failed, so they are delivered again.");
      }
    }
    Throwable error = failure.get();
    if (error != null) {
      Throwables.throwIfUnchecked(error);
      throw new IOException(error);
    }
    return 0;
  }

  private void print(Batch<byte[]> batch) {
    try {
      if (json) {
        lahar
            .console()
            .print(
                Streams.stream(batch)
                    .map(event ->
                        EventListings.json(event).put("partition", event.partition()).toString())
                    .collect(Collectors.joining("\n")));
      } else {
        lahar.console().printPayloads(batch);
      }
      printed.addAndGet(batch.size());
    } catch (IOException e) {
      throw new StopWorkerException(
          "Cannot write to standard output: " + e.getMessage() + ". The batch was not committed.",
          e);
    }
  }
}
