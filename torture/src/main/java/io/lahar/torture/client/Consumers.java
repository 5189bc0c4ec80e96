package io.lahar.torture.client;

import io.lahar.client.Batch;
import io.lahar.client.LaharClient;
import io.lahar.torture.check.Books;
import io.lahar.torture.check.Entry;
import io.lahar.torture.check.History;
import io.lahar.torture.check.Transfer;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongFunction;

/** A worker for each of the bank's groups. */
public final class Consumers {
  private static final Duration MAX_WAIT = Duration.ofMillis(400);

  private final Bank bank;
  private final History history;

  public Consumers(Bank bank, History history) {
    this.bank = bank;
    this.history = history;
  }

  /** The workers end with the client. */
  public void start(LaharClient lahar) {
    for (Bank.Stage stage : Bank.Stage.values()) {
      var _ =
          lahar
              .worker(stage.queue(), stage.group())
              .maxWait(MAX_WAIT)
              .onError(error ->
                  System.err.println(LocalTime.now(ZoneOffset.UTC) + " " + stage + ": " + error))
              .start((tx, batch) -> handle(stage, new Errand(bank, tx), batch));
    }
  }

  private void handle(Bank.Stage stage, Errand errand, Batch<byte[]> batch) {
    long[] transfers = batch.deliveries().stream().mapToLong(errand::transferIn).toArray();
    switch (stage) {
      case DEBIT -> {
        Arrays.stream(transfers).forEach(t -> errand.enqueue(Bank.PAYMENTS, t, Transfer.to(t)));
        book(errand, transfers, t -> Books.paidOut(Transfer.from(t)), -1);
        errand.finish(history, Entry.Kind.DEBIT, transfers);
      }
      case CREDIT -> {
        book(errand, transfers, t -> Books.paidIn(Transfer.to(t)), 1);
        errand.finish(history, Entry.Kind.CREDIT, transfers);
      }
      case WITNESS -> errand.finish(history, Entry.Kind.WITNESS, transfers);
    }
  }

  // Money between the stages lies in a row of transit, so that every snapshot has the same total.
  private static void book(Errand errand, long[] transfers, LongFunction<String> rowOf, long sign) {
    Map<String, Long> changes = new HashMap<>();
    String transit = Books.TRANSIT + rowOf.apply(transfers[0]);
    for (long transfer : transfers) {
      changes.merge(rowOf.apply(transfer), sign * Transfer.amount(transfer), Long::sum);
      changes.merge(transit, -sign * Transfer.amount(transfer), Long::sum);
    }
    errand.addToBalances(changes);
  }
}
