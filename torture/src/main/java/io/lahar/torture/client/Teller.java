package io.lahar.torture.client;

import com.google.common.primitives.Longs;
import com.google.common.util.concurrent.Uninterruptibles;
import io.lahar.client.LaharClient;
import io.lahar.client.ManualTransaction;
import io.lahar.torture.check.Books;
import io.lahar.torture.check.Entry;
import io.lahar.torture.check.History;
import io.lahar.torture.check.Notice;
import io.lahar.torture.check.Transfer;
import io.lahar.tx.LaharException;
import io.lahar.tx.Outcome;
import io.lahar.tx.OutcomeUnknownException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.util.Bytes;

/** Orders transfers from its share of the accounts, and does the work that needs no queue. */
final class Teller {
  static final int TRANSFERS_PER_ORDER = 400;

  private static final int VAULTS = 4;
  private static final int ONE_IN = 25;
  private static final Duration LONGEST_DAWDLE = Duration.ofMillis(500);

  private final Bank bank = Bank.LIVE;
  private final LaharClient lahar;
  private final History history;
  private final int number;

  Teller(LaharClient lahar, History history, int number) {
    this.lahar = lahar;
    this.history = history;
    this.number = number;
  }

  /** Some orders are slow, some are rolled back, and some are ended behind their own backs. */
  void order() {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    try (ManualTransaction tx = lahar.begin()) {
      Errand errand = new Errand(bank, tx);
      errand.finish(history, Entry.Kind.ORDER, enqueueTransfers(errand, random));
      switch (random.nextInt(ONE_IN)) {
        case 0 ->
            Uninterruptibles.sleepUninterruptibly(LONGEST_DAWDLE.dividedBy(random.nextInt(1, 10)));
        case 1 ->
            history.add(
                Entry.outcome(
                    tx.id(), lahar.admin().invalidateTransaction(tx.id()) == Outcome.COMMITTED));
        case 2 -> makeConflict();
        default -> {}
      }
      commit(tx);
    }
  }

  void swap() {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    int from = random.nextInt(VAULTS);
    int to = (from + random.nextInt(1, VAULTS)) % VAULTS;
    int amount = random.nextInt(1, Transfer.MAX_AMOUNT);
    try (ManualTransaction tx = lahar.begin()) {
      Errand errand = new Errand(bank, tx);
      errand.addToBalances(
          Map.of(Books.vault(from), (long) -amount, Books.vault(to), (long) amount));
      errand.finish(history, Entry.Kind.SWAP, Transfer.of(from, to, amount, 0));
      commit(tx);
    }
  }

  void audit() {
    try (ManualTransaction tx = lahar.begin()) {
      Errand errand = new Errand(bank, tx);
      errand.finish(history, Entry.Kind.AUDIT, errand.totalOfBalances());
      commit(tx);
    }
  }

  void readPlainly(Connection hbase) throws IOException {
    Set<Long> writers = new HashSet<>();
    Bank.scan(hbase, bank.accounts(), row -> writers.add(Bank.numberIn(row, Bank.WRITER)));
    history.add(new Entry(Entry.Kind.PLAIN_READ, 0, new long[0], Longs.toArray(writers)));
  }

  private long[] enqueueTransfers(Errand errand, ThreadLocalRandom random) {
    byte[] row =
        errand
            .read(bank.sequences(), rowName())
            .orElse(new byte[Transfer.ACCOUNTS * Integer.BYTES]);
    IntBuffer next = ByteBuffer.wrap(row).asIntBuffer();
    long[] transfers = new long[TRANSFERS_PER_ORDER];
    for (int i = 0; i < transfers.length; i++) {
      int from =
          random.nextInt(Transfer.ACCOUNTS / ClientProcess.COUNT) * ClientProcess.COUNT + number;
      transfers[i] =
          Transfer.of(
              from,
              random.nextInt(Transfer.ACCOUNTS),
              random.nextInt(1, Transfer.MAX_AMOUNT),
              next.get(from));
      next.put(from, next.get(from) + 1);
      errand.enqueue(Bank.ORDERS, transfers[i], from);
      if (Notice.isSentFor(transfers[i])) {
        errand.giveNoticeOf(transfers[i]);
      }
    }
    errand.write(bank.sequences(), rowName(), row);
    return transfers;
  }

  // The order then writes its cells, loses at the host, and has to remove them again.
  private void makeConflict() {
    lahar.inTransaction(
        tx -> tx.table(bank.sequences()).getForUpdate(new Get(Bytes.toBytes(rowName()))));
  }

  private void commit(ManualTransaction tx) {
    try {
      tx.commit();
    } catch (OutcomeUnknownException e) {
      throw e;
    } catch (LaharException e) {
      history.add(Entry.outcome(tx.id(), false));
    }
  }

  private String rowName() {
    return "teller-" + number;
  }
}
