package io.lahar.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Throwables;
import io.lahar.client.Batch;
import io.lahar.client.Delivery;
import io.lahar.client.LaharAdmin;
import io.lahar.client.LaharClient;
import io.lahar.client.Worker;
import io.lahar.tx.RefusedException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** Prints events, as one of the group's workers. */
@Command(name = "consume", description = "Print each payload and a newline, and then commit.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
final class ConsumeCommand implements Callable<Integer> {
  private static final Duration CHECK_INTERVAL = Duration.ofMillis(100);
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(5);
  private static final int BUFFER_BYTES = 64 << 10;

  // The reader may be a person at a pager.
  private static final Duration MAX_BATCH_TIME = Duration.ofHours(1);

  @ParentCommand Lahar lahar;
  @Mixin GroupArgument group;

  @Option(names = "--max", paramLabel = "N", description = "End after N events.")
  long max = Long.MAX_VALUE;

  @Option(names = "--drain", description = "End when the group has nothing left.")
  boolean drain;

  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private final AtomicLong printed = new AtomicLong();

  @Override
  public Integer call() throws IOException, InterruptedException {
    checkArgument(max >= 1, "--max must be 1 or more, not %s.", max);
    OutputStream out = new BufferedOutputStream(lahar.console().out(), BUFFER_BYTES);
    try (LaharClient client = lahar.connect()) {
      Worker worker =
          client
              .worker(group.queue.ref(), group.name)
              .stopAfter(max)
              .maxBatchTime(MAX_BATCH_TIME)
              .closeTimeout(CLOSE_TIMEOUT)
              .onError(error -> failure.compareAndSet(null, error))
              .start((tx, batch) -> print(batch, out));
      try (worker) {
        awaitEnd(client.admin(), worker);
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
      throw new IOException(
          "Cannot write to standard output: "
              + error.getMessage()
              + ". The batch was not committed.",
          error);
    }
    return 0;
  }

  private void print(Batch<byte[]> batch, OutputStream out) throws IOException {
    if (failure.get() != null) {
      throw new IOException("an earlier batch failed");
    }
    for (Delivery<byte[]> delivery : batch) {
      out.write(delivery.value());
      out.write('\n');
    }
    out.flush();
    printed.addAndGet(batch.size());
  }

  private void awaitEnd(LaharAdmin admin, Worker worker) throws InterruptedException {
    if (!drain && isPaused(admin)) {
      lahar.console().say("The " + group + " is paused. Waiting for it to be resumed.");
    }
    long seen = worker.finishedEvents();
    while (!worker.awaitStop(CHECK_INTERVAL) && failure.get() == null) {
      boolean idle = worker.finishedEvents() == seen;
      seen = worker.finishedEvents();
      if (drain && idle) {
        if (admin.isDrained(group.queue.ref(), group.name)) {
          return;
        } else if (isPaused(admin)) {
          throw new RefusedException(
              "The "
                  + group
                  + " is paused, so it cannot be drained. Run 'lahar group resume' first.");
        }
      }
    }
  }

  private boolean isPaused(LaharAdmin admin) {
    return admin.listGroups(group.queue.ref()).stream()
        .anyMatch(found -> found.name().equals(group.name) && found.paused());
  }
}
