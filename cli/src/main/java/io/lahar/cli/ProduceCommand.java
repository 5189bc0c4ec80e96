package io.lahar.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.util.concurrent.Uninterruptibles;
import io.lahar.client.Event;
import io.lahar.client.LaharClient;
import io.lahar.client.MissingKeyException;
import io.lahar.tx.LaharException;
import io.lahar.tx.RefusedException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** Enqueues lines. */
@Command(name = "produce", description = "Enqueue each line of a file or of standard input.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
final class ProduceCommand implements Callable<Integer> {
  private static final int DEFAULT_BATCH = 1_000;

  /** How long the lines from a quiet pipe wait for their batch to fill. */
  private static final Duration LINGER = Duration.ofMillis(50);

  @ParentCommand Lahar lahar;
  @Mixin QueueArgument queue;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "FILE",
      description = "Standard input if left out.")
  Path file = Path.of("-");

  @Option(
      names = "--key",
      paramLabel = "KEY",
      description = "Read lines as JSON, and make this field a key. May be repeated.")
  List<String> keys = new ArrayList<>();

  @Option(
      names = "--optional-key",
      paramLabel = "KEY",
      description = "The same for a field that a line may leave out, such as a second place.")
  List<String> optionalKeys = new ArrayList<>();

  @Option(
      names = "--event-time",
      paramLabel = "FIELD",
      description =
          "Read lines as JSON, and take each event's time from FIELD, as in 2027-01-31T09:00:00Z.")
  @Nullable String timeField;

  @Option(
      names = "--batch",
      paramLabel = "N",
      description = "Events in each transaction (default: 1000).")
  int batch = DEFAULT_BATCH;

  @Option(names = "--atomic", description = "Commit all the lines or none.")
  boolean atomic;

  @Option(
      names = "--delay",
      paramLabel = "DURATION",
      description = "Deliver each event only so long from now, as in 10s or 7d.")
  @Nullable Duration delay;

  @Option(
      names = "--at",
      paramLabel = "TIME",
      description = "Deliver them only at that time, as in 2027-01-31T09:00:00Z.")
  @Nullable Instant deliveryTime;

  @Option(
      names = "--idempotency-key",
      paramLabel = "FIELD",
      description =
          "Read lines as JSON, and leave out any whose FIELD the queue has got in the last 24 hours.")
  @Nullable String idempotencyField;

  @Override
  public Integer call() throws IOException {
    checkArgument(batch >= 1, "--batch must be 1 or more, not %s.", batch);
    checkArgument(delay == null || deliveryTime == null, "Give --delay or --at, not both.");
    try (InputStream in = lahar.console().open(file);
        LaharClient client = lahar.connect();
        BatchWriter writer =
            new BatchWriter(client, queue.ref(), atomic ? Long.MAX_VALUE : batch)) {
      // An unknown queue is an error even with no input, and before waiting for any.
      var _ = client.admin().listGroups(queue.ref());
      Thread onSignal = new Thread(() -> stop(writer));
      Runtime.getRuntime().addShutdownHook(onSignal);
      try {
        produce(in, writer);
      } finally {
        removeUnlessRunning(onSignal);
      }
      String count = Console.count(writer.committed(), "event");
      lahar
          .console()
          .say(
              idempotencyField == null
                  ? "Committed " + count + "."
                  : "Sent " + count + ". Any that the queue had got before were left out.");
    }
    return 0;
  }

  // The count is where to resume.
  private void stop(BatchWriter writer) {
    writer.stop();
    lahar.console().say("lahar: A signal stopped the command. " + committedBefore(writer));
  }

  private static void removeUnlessRunning(Thread shutdownHook) {
    try {
      Runtime.getRuntime().removeShutdownHook(shutdownHook);
    } catch (IllegalStateException e) {
      // The hook has the last word, and the JVM halts when it is done.
      Uninterruptibles.awaitUninterruptibly(new CountDownLatch(1));
    }
  }

  private static String committedBefore(BatchWriter writer) {
    long count = writer.committed();
    return Console.count(count, "event")
        + (count == 1 ? " was" : " were")
        + " committed before it.";
  }

  private void produce(InputStream in, BatchWriter writer) {
    boolean mayPause = !atomic && !(in instanceof FileInputStream stream && isSeekable(stream));
    LineReader lines = new LineReader(in, mayPause ? () -> commitIfQuiet(in, writer) : () -> {});
    try {
      Optional<RefusedException> badLine = enqueueAll(lines, writer);
      // The good lines of a pipe cannot be read again, so they are not thrown away with a bad one.
      if (badLine.isEmpty() || !atomic) {
        writer.commit();
      }
      if (badLine.isPresent()) {
        String hint =
            badLine.get() instanceof MissingKeyException
                ? " Name it with --key, or a time with --event-time."
                : "";
        throw new IOException("Line " + lines.number() + ": " + badLine.get().getMessage() + hint);
      }
    } catch (IOException | LaharException e) {
      throw new RefusedException(e.getMessage() + " " + committedBefore(writer), e);
    }
  }

  /** Stops at the first line that is refused, and returns why. */
  private Optional<RefusedException> enqueueAll(LineReader lines, BatchWriter writer)
      throws IOException {
    JsonLines json = new JsonLines(keys, optionalKeys, idempotencyField, timeField);
    try {
      for (byte[] line = lines.next(); line != null; line = lines.next()) {
        (json.wantsNoField() ? Optional.of(Event.of(line)) : json.eventOf(line))
            .map(this::scheduled)
            .ifPresent(writer::add);
      }
      return Optional.empty();
    } catch (RefusedException e) {
      return Optional.of(e);
    }
  }

  private Event<byte[]> scheduled(Event<byte[]> event) {
    if (delay != null) {
      return event.delay(delay);
    }
    return deliveryTime == null ? event : event.deliveryTime(deliveryTime);
  }

  private static void commitIfQuiet(InputStream in, BatchWriter writer) throws IOException {
    while (writer.waiting().isPresent() && in.available() == 0) {
      if (writer.waiting().orElseThrow().compareTo(LINGER) >= 0) {
        writer.commit();
      } else {
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(1));
      }
    }
  }

  // Standard input may be a file too. Pipes and terminals have no size.
  private static boolean isSeekable(FileInputStream in) {
    try {
      return in.getChannel().size() > 0;
    } catch (IOException e) {
      return false;
    }
  }
}
