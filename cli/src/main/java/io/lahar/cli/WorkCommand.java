package io.lahar.cli;

import static com.google.common.base.Preconditions.checkArgument;

import io.lahar.client.BatchLimits;
import io.lahar.client.LaharClient;
import io.lahar.client.StopWorkerException;
import io.lahar.client.Worker;
import io.lahar.tx.NotFoundException;
import io.lahar.tx.TransactionExpiredException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** Runs a program for each event, as one of the group's workers. */
@Command(
    name = "work",
    description =
        "Run COMMAND once for each event, with the payload on its standard input. Exit code 0 finishes the event, and any other retries it.",
    customSynopsis = "lahar work QUEUE GROUP [OPTION]... -- COMMAND...")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
final class WorkCommand implements Callable<Integer> {
  @ParentCommand Lahar lahar;
  @Mixin GroupArgument group;
  @Mixin RetryOptions retries;
  @Mixin WorkerScope scope;
  @Mixin WorkerWait end;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "Run up to N at once, each on another partition (default: 1).")
  int threads = 1;

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "Kill a run that takes longer, and count it as failed (default: 1h).")
  Duration timeout = Duration.ofHours(1);

  @Option(
      names = "--at-most-once",
      description = "Finish each event before its run, and never retry it.")
  boolean atMostOnce;

  @Parameters(
      index = "2..*",
      arity = "1..*",
      paramLabel = "COMMAND",
      description = "A program and its arguments. No shell reads them.")
  List<String> command;

  @Override
  public Integer call() throws IOException, InterruptedException {
    checkArgument(timeout.isPositive(), "--timeout must be above zero.");
    try (LaharClient client = lahar.connect()) {
      // One event a batch, so that a crash repeats or loses no more than the run that it cuts off.
      Worker.Builder<byte[]> settings =
          scope
              .worker(client, group)
              .threads(threads)
              .limits(BatchLimits.ofEvents(1))
              .maxBatchTime(timeout)
              .onError(this::report);
      Optional.ofNullable(retries.maxAttempts).ifPresent(settings::maxAttempts);
      Optional.ofNullable(retries.backoff).ifPresent(settings::backoff);
      EventCommand program =
          new EventCommand(
              command, group, group.summary(client.admin()).routing().keys().stream().findFirst());
      if (atMostOnce) {
        program.checkExists();
      }
      try (Worker worker =
          atMostOnce ? settings.startAtMostOnce(program) : settings.startAtLeastOnce(program)) {
        end.await(lahar.console(), client.admin(), group, worker, () -> false);
        worker.close();
        worker.awaitStop();
        long dead = client.deadLetters(group.queue.ref(), group.name).count();
        lahar
            .console()
            .say(
                "Finished "
                    + Console.count(worker.finishedEvents(), "event")
                    + "."
                    + (dead == 0
                        ? ""
                        : " The group has "
                            + Console.count(dead, "dead letter")
                            + "; see 'lahar dead list'."));
      }
    }
    return 0;
  }

  // What stops the worker ends the command too, and is printed then.
  private void report(Throwable error) {
    if (error instanceof TransactionExpiredException) {
      lahar
          .console()
          .say(
              "lahar: A run of "
                  + command.getFirst()
                  + " did not end and commit within "
                  + Times.text(timeout)
                  + ".");
    } else if (!(error instanceof StopWorkerException || error instanceof NotFoundException)) {
      lahar.console().say("lahar: " + error.getMessage());
    }
  }
}
