package io.lahar.torture.client;

import io.lahar.client.Batch;
import io.lahar.client.Delivery;
import io.lahar.client.LaharClient;
import io.lahar.torture.check.Books;
import io.lahar.torture.check.Entry;
import io.lahar.torture.check.History;
import io.lahar.torture.check.Notice;
import io.lahar.torture.check.Transfer;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongFunction;
import java.util.stream.LongStream;

/** A worker for each of the bank's groups. */
public final class Consumers {
  private static final Duration MAX_WAIT = Duration.ofMillis(400);
  private static final int ONE_FAILS_IN = 4_000;
  private static final int ONE_NOTICE_FAILS_IN = 2_000;
  private static final int MOST_RETRY_MILLIS = 2_000;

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
    long[] transfers = takeFrom(stage, batch, errand);
    if (transfers.length == 0) {
      return;
    }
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
      default -> errand.finish(history, Entry.Kind.valueOf(stage.name()), transfers);
    }
  }

  /**
   * A few events fail their first attempt: some are marked, and on some the handler throws. A
   * notice is followed by its recipient.
   */
  private static long[] takeFrom(Bank.Stage stage, Batch<byte[]> batch, Errand errand) {
    LongStream.Builder transfers = LongStream.builder();
    for (Delivery<byte[]> delivery : batch) {
      long transfer = errand.transferIn(delivery);
      switch (delivery.attempt() == 1
          ? Math.floorMod(
              delivery.deliveryId().hashCode(),
              stage.takesNotices() ? ONE_NOTICE_FAILS_IN : ONE_FAILS_IN)
          : -1) {
        case 0 -> throw new IllegalStateException("Event " + delivery.id() + " was made to fail.");
        case 1, 2 ->
            delivery.retry(
                Duration.ofMillis(ThreadLocalRandom.current().nextInt(MOST_RETRY_MILLIS)));
        default -> {
          transfers.add(transfer);
          if (stage.takesNotices()) {
            transfers.add(
                delivery
                    .place()
                    .or(delivery::subscriber)
                    .map(Integer::valueOf)
                    .orElse(Notice.PLAIN));
          }
        }
      }
    }
    return transfers.build().toArray();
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
