package io.lahar.tx.internal.client;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import io.lahar.tx.ClusterUnavailableException;
import io.lahar.tx.ConflictException;
import io.lahar.tx.LaharException;
import io.lahar.tx.internal.Backoff;
import io.lahar.tx.internal.Guard;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellBuilderFactory;
import org.apache.hadoop.hbase.CellBuilderType;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;

/**
 * Sends one transaction's cells to HBase, and removes them again if it rolls back.
 *
 * <p>It repeats failed writes itself, because an attempt that failed may still land later. Such a
 * transaction can commit, but it can never be cleanly undone.
 */
final class CellWriter {
  // Past this, a rollback invalidates the transaction, so memory does not grow with its size.
  private static final long MAX_UNDO_BYTES = 16 << 20;
  private static final int MAX_ROWS_PER_CALL = 4_000;

  private record RowWrite(TableName table, Mutation mutation) {}

  private record RowId(TableName table, ByteBuffer row) {
    RowId(RowWrite write) {
      this(write.table(), ByteBuffer.wrap(write.mutation().getRow()));
    }
  }

  private final Cluster cluster;
  private final long transactionId;
  private final List<RowWrite> staged = new ArrayList<>();
  private final Map<TableName, List<CellWrite>> stagedKeys = new HashMap<>();
  private final Map<TableName, List<CellWrite>> sentKeys = new HashMap<>();
  private final Set<RowId> rowsInDoubt = new HashSet<>();
  private long undoBytes;

  CellWriter(Cluster cluster, long transactionId) {
    this.cluster = cluster;
    this.transactionId = transactionId;
  }

  /** Cells of one row must be next to each other. */
  void stage(TableName table, List<CellWrite> cells) {
    List<CellWrite> keys = stagedKeys.computeIfAbsent(table, unused -> new ArrayList<>());
    Put put = null;
    for (CellWrite cell : cells) {
      if (put == null || !Arrays.equals(put.getRow(), cell.row())) {
        put =
            Guard.add(new Put(cell.row(), transactionId, true)).setDurability(Durability.SYNC_WAL);
        staged.add(new RowWrite(table, put));
      }
      put.getFamilyCellMap()
          .computeIfAbsent(cell.family(), unused -> new ArrayList<>())
          .add(toCell(cell));
      keys.add(cell.withoutValue());
    }
  }

  void send() {
    List<RowWrite> writes = List.copyOf(staged);
    staged.clear();
    rememberForUndo();
    // A late copy of the earlier write has the same timestamp, and would replace this one.
    if (!rowsInDoubt.isEmpty() && writes.stream().map(RowId::new).anyMatch(rowsInDoubt::contains)) {
      throw new ConflictException(
          "Transaction " + transactionId + " wrote a row again after a write to it was in doubt.");
    }
    for (List<RowWrite> call : Lists.partition(writes, MAX_ROWS_PER_CALL)) {
      sendUntilDone(call);
    }
  }

  /** Removes every cell that was sent. Returns false if any may remain, or may still arrive. */
  boolean undo() {
    if (!rowsInDoubt.isEmpty() || undoBytes > MAX_UNDO_BYTES) {
      return false;
    }
    List<RowWrite> deletes = new ArrayList<>();
    sentKeys.forEach(
        (table, keys) -> keys.forEach(key -> deletes.add(new RowWrite(table, toDelete(key)))));
    return Lists.partition(deletes, MAX_ROWS_PER_CALL).stream()
        .allMatch(call -> attempt(call).isEmpty());
  }

  private void sendUntilDone(List<RowWrite> writes) {
    Backoff backoff = new Backoff(cluster.settings().timeout());
    Map<RowWrite, LaharException> failures = attempt(writes);
    while (!failures.isEmpty()) {
      failures.keySet().forEach(write -> rowsInDoubt.add(new RowId(write)));
      for (LaharException error : failures.values()) {
        if (!(error instanceof ClusterUnavailableException)) {
          throw error;
        }
      }
      if (!backoff.pause()) {
        throw failures.values().iterator().next();
      }
      failures = attempt(failures.keySet());
    }
  }

  /** Sends to all tables at once, and returns the writes that failed. */
  private Map<RowWrite, LaharException> attempt(Collection<RowWrite> writes) {
    Duration limit = cluster.attemptTimeout();
    List<RowWrite> sent = new ArrayList<>();
    List<CompletableFuture<Object>> results = new ArrayList<>();
    writes.stream()
        .collect(Collectors.groupingBy(RowWrite::table))
        .forEach((table, ofTable) -> {
          sent.addAll(ofTable);
          List<Mutation> mutations = ofTable.stream().map(RowWrite::mutation).toList();
          results.addAll(cluster.oneAttempt(table, limit).batch(mutations));
        });

    Stopwatch waited = Stopwatch.createStarted();
    Map<RowWrite, LaharException> failures = new LinkedHashMap<>();
    for (int i = 0; i < sent.size(); i++) {
      try {
        Cluster.await(results.get(i), limit.minus(waited.elapsed()));
      } catch (IOException e) {
        failures.put(sent.get(i), cluster.translate(sent.get(i).table(), e));
      }
    }
    return failures;
  }

  private void rememberForUndo() {
    stagedKeys.forEach((table, keys) -> {
      undoBytes += keys.stream().mapToLong(CellWrite::sizeBytes).sum();
      sentKeys.computeIfAbsent(table, unused -> new ArrayList<>()).addAll(keys);
    });
    stagedKeys.clear();
    if (undoBytes > MAX_UNDO_BYTES) {
      sentKeys.clear();
    }
  }

  private Cell toCell(CellWrite cell) {
    return CellBuilderFactory.create(CellBuilderType.SHALLOW_COPY)
        .setRow(cell.row())
        .setFamily(cell.family())
        .setQualifier(cell.qualifier())
        .setTimestamp(transactionId)
        .setType(Cell.Type.Put)
        .setValue(cell.value())
        .build();
  }

  private Delete toDelete(CellWrite key) {
    return Guard.add(new Delete(key.row()))
        .addColumn(key.family(), key.qualifier(), transactionId)
        .setDurability(Durability.SYNC_WAL);
  }
}
