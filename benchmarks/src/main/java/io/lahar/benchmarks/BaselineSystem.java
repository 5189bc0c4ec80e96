package io.lahar.benchmarks;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import io.lahar.client.LaharClient;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.tephra.Transaction;
import org.apache.tephra.TransactionFailureException;
import org.apache.tephra.TransactionSystemClient;
import org.jspecify.annotations.Nullable;

/**
 * The plain way to keep a queue on HBase and Tephra: a row for each event, and a cell in it for the
 * acknowledgement.
 *
 * <p>It is given every help that this design can use: the same hosted transaction manager, salted
 * and batched Puts, scans that start at the first unfinished row, one conflict key for each batch,
 * the same batch size and pacing as Lahar, and no coprocessor.
 */
final class BaselineSystem implements QueueSystem {
  private static final TableName TABLE = TableName.valueOf("baseline");
  private static final byte[] FAMILY = {'e'};
  private static final byte[] PAYLOAD = {'p'};
  private static final byte[] ACKNOWLEDGED = {'a'};
  private static final int BATCH_EVENTS = 2_000;
  private static final Duration MAX_WAIT = Duration.ofMillis(100);

  private final LaharClient lahar;
  private final TransactionSystemClient tephra;
  private final Connection hbase;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Future<Void>> running = new ArrayList<>();
  private volatile boolean closed;

  BaselineSystem(Server server) throws IOException {
    lahar = LaharClient.connect(server.configuration());
    tephra = lahar.tephra();
    hbase = ConnectionFactory.createConnection(server.configuration());
    try (Admin admin = hbase.getAdmin()) {
      admin.createTable(
          TableDescriptorBuilder.newBuilder(TABLE)
              .setColumnFamily(
                  ColumnFamilyDescriptorBuilder.newBuilder(FAMILY)
                      .setBloomFilterType(BloomType.NONE)
                      .build())
              .setSplitEnabled(false)
              .build(),
          new byte[][] {{PARTITIONS / 2}});
    }
  }

  @Override
  public void produce(List<byte[]> payloads) throws IOException, TransactionFailureException {
    Transaction tx = tephra.startShort();
    List<Put> rows = new ArrayList<>();
    for (byte[] payload : payloads) {
      byte[] row = rowOf(Payloads.keyOf(payload) % PARTITIONS, tx.getWritePointer(), rows.size());
      rows.add(new Put(row, tx.getWritePointer()).addColumn(FAMILY, PAYLOAD, payload));
    }
    try (Table table = hbase.getTable(TABLE)) {
      table.put(rows);
    }
    tephra.commitOrThrow(tx);
  }

  @Override
  public void consume(int consumers, Tally consumed) {
    for (int i = 0; i < consumers; i++) {
      List<Reader> readers =
          IntStream.iterate(i, p -> p < PARTITIONS, p -> p + consumers)
              .mapToObj(Reader::new)
              .toList();
      running.add(threads.submit(() -> serve(readers, consumed)));
    }
  }

  @Override
  public void close() throws IOException {
    closed = true;
    try (lahar;
        hbase) {
      running.forEach(Futures::getUnchecked);
      threads.shutdown();
    }
  }

  private @Nullable Void serve(List<Reader> readers, Tally consumed) throws Exception {
    try (Table table = hbase.getTable(TABLE)) {
      while (!closed) {
        Stopwatch round = Stopwatch.createStarted();
        boolean behind = false;
        for (Reader reader : readers) {
          List<byte[]> batch = reader.takeAndCommit(table);
          consumed.add(batch);
          behind |= batch.size() == BATCH_EVENTS;
        }
        Uninterruptibles.sleepUninterruptibly(
            behind ? Duration.ZERO : MAX_WAIT.minus(round.elapsed()));
      }
    }
    return null;
  }

  private static byte[] rowOf(int partition, long writer, int counter) {
    return ByteBuffer.allocate(13).put((byte) partition).putLong(writer).putInt(counter).array();
  }

  private final class Reader {
    private final int partition;
    private byte[] firstUnfinished;

    Reader(int partition) {
      this.partition = partition;
      firstUnfinished = rowOf(partition, 0, 0);
    }

    // It reads only up to the oldest open transaction, so that it never has to look at a row twice.
    List<byte[]> takeAndCommit(Table table) throws IOException, TransactionFailureException {
      Transaction tx = tephra.startShort();
      long firstOpen = Math.min(tx.getFirstInProgress(), tx.getReadPointer() + 1);
      Scan scan =
          new Scan()
              .withStartRow(firstUnfinished, false)
              .withStopRow(rowOf(partition, firstOpen, 0))
              .setLimit(BATCH_EVENTS)
              .setMaxResultSize(8 << 20)
              .setCacheBlocks(false)
              .setReadType(Scan.ReadType.PREAD);
      List<byte[]> payloads = new ArrayList<>();
      List<Put> acknowledgements = new ArrayList<>();
      try (ResultScanner rows = table.getScanner(scan)) {
        for (Result row : rows) {
          Cell event = row.getColumnLatestCell(FAMILY, PAYLOAD);
          Cell acknowledged = row.getColumnLatestCell(FAMILY, ACKNOWLEDGED);
          if (tx.isVisible(event.getTimestamp())
              && (acknowledged == null || !tx.isVisible(acknowledged.getTimestamp()))) {
            payloads.add(CellUtil.cloneValue(event));
            acknowledgements.add(
                new Put(row.getRow(), tx.getWritePointer())
                    .addColumn(FAMILY, ACKNOWLEDGED, ACKNOWLEDGED));
          }
          firstUnfinished = row.getRow();
        }
      }
      table.put(acknowledgements);
      tephra.canCommitOrThrow(tx, List.of(rowOf(partition, 0, 0)));
      tephra.commitOrThrow(tx);
      return payloads;
    }
  }
}
