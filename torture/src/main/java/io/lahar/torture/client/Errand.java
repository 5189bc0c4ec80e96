package io.lahar.torture.client;

import com.google.common.collect.Streams;
import com.google.common.primitives.Longs;
import io.lahar.client.Delivery;
import io.lahar.client.Event;
import io.lahar.client.QueueRef;
import io.lahar.client.Transaction;
import io.lahar.torture.check.Entry;
import io.lahar.torture.check.History;
import io.lahar.torture.check.Notice;
import io.lahar.torture.check.Transfer;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;

/** One transaction's work on the bank, and the record of what it read and did. */
final class Errand {
  private static final int PAYLOAD_BYTES = 100;

  private final Bank bank;
  private final Transaction tx;
  private final Set<Long> sources = new HashSet<>();

  Errand(Bank bank, Transaction tx) {
    this.bank = bank;
    this.tx = tx;
  }

  void enqueue(QueueRef<byte[]> queue, long transfer, int account) {
    Event<byte[]> event = eventOf(transfer, account);
    boolean delayed = queue.equals(Bank.PAYMENTS) && Transfer.isDelayed(transfer);
    tx.enqueue(queue, delayed ? event.deliveryTime(began().plus(Transfer.DELAY)) : event);
  }

  void giveNoticeOf(long transfer) {
    int from = Transfer.from(transfer);
    tx.enqueue(
        Bank.NOTICES,
        eventOf(transfer, from)
            .key("tenant", Notice.tenantOf(from))
            .key("region", Notice.regionOf(from))
            .key("to", Notice.regionOf(Transfer.to(transfer)))
            .eventTime(began().minusMillis(10L * Transfer.amount(transfer))));
  }

  long transferIn(Delivery<byte[]> delivery) {
    ByteBuffer payload = ByteBuffer.wrap(delivery.value());
    sources.add(payload.getLong(Long.BYTES));
    return payload.getLong(0);
  }

  void addToBalances(Map<String, Long> changes) {
    List<Get> gets = changes.keySet().stream().map(row -> new Get(Bytes.toBytes(row))).toList();
    Streams.forEachPair(
        changes.entrySet().stream(),
        tx.table(bank.accounts()).get(gets).stream(),
        (change, row) ->
            write(
                bank.accounts(),
                change.getKey(),
                Bytes.toBytes(balanceIn(row) + change.getValue())));
  }

  long totalOfBalances() {
    return Streams.stream(tx.table(bank.accounts()).scan(new Scan()))
        .mapToLong(this::balanceIn)
        .sum();
  }

  Optional<byte[]> read(TableName table, String row) {
    Result found = tx.table(table).get(new Get(Bytes.toBytes(row)));
    noteSource(found);
    return Optional.ofNullable(found.getValue(Bank.FAMILY, Bank.VALUE));
  }

  void write(TableName table, String row, byte[] value) {
    tx.table(table)
        .put(
            new Put(Bytes.toBytes(row))
                .addColumn(Bank.FAMILY, Bank.VALUE, value)
                .addColumn(Bank.FAMILY, Bank.WRITER, Bytes.toBytes(tx.id())));
  }

  /** Writes the receipt, and records the work. Only the commit may follow. */
  void finish(History history, Entry.Kind kind, long... values) {
    tx.table(bank.receipts())
        .put(new Put(Bytes.toBytes(tx.id())).addColumn(Bank.FAMILY, Bank.VALUE, Bank.VALUE));
    history.add(new Entry(kind, tx.id(), values, Longs.toArray(sources)));
    tx.afterCommit(() -> history.add(Entry.outcome(tx.id(), true)));
  }

  private Event<byte[]> eventOf(long transfer, int account) {
    return Event.of(ByteBuffer.allocate(PAYLOAD_BYTES).putLong(transfer).putLong(tx.id()).array())
        .key("account", account);
  }

  private Instant began() {
    return Instant.ofEpochMilli(tx.id() / Transfer.IDS_PER_MILLISECOND);
  }

  private long balanceIn(Result row) {
    noteSource(row);
    return Bank.numberIn(row, Bank.VALUE);
  }

  private void noteSource(Result row) {
    if (!row.isEmpty()) {
      sources.add(Bank.numberIn(row, Bank.WRITER));
    }
  }
}
