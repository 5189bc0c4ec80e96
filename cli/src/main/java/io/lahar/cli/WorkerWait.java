package io.lahar.cli;

import io.lahar.client.LaharAdmin;
import io.lahar.client.Worker;
import io.lahar.tx.RefusedException;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import picocli.CommandLine.Option;

/** Waits for a command's worker to stop or, if asked, for its group to be drained. */
final class WorkerWait {
  private static final Duration CHECK_INTERVAL = Duration.ofMillis(100);

  @Option(
      names = "--drain",
      description = "End when the group has nothing left that is due, and no retry to come.")
  boolean drain;

  void await(
      Console console, LaharAdmin admin, GroupArgument group, Worker worker, BooleanSupplier failed)
      throws InterruptedException {
    if (!drain && group.summary(admin).paused()) {
      console.say("The " + group + " is paused. Waiting for it to be resumed.");
    }
    long seen = worker.finishedEvents();
    while (!worker.awaitStop(CHECK_INTERVAL) && !failed.getAsBoolean()) {
      boolean idle = worker.finishedEvents() == seen;
      seen = worker.finishedEvents();
      if (drain && idle) {
        if (worker.isDrained()) {
          return;
        } else if (group.summary(admin).paused()) {
          throw new RefusedException(
              "The "
                  + group
                  + " is paused, so it cannot be drained. Run 'lahar group resume' first.");
        }
      }
    }
  }
}
