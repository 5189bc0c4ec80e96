package io.lahar.tx.internal.client;

import static com.google.common.base.Preconditions.checkArgument;

import io.lahar.tx.LimitExceededException;
import io.lahar.tx.RefusedException;
import io.lahar.tx.RowScanner;
import io.lahar.tx.TransactionalTable;
import io.lahar.tx.internal.Guard;
import io.lahar.tx.internal.Tombstone;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * A table in one transaction. Writes wait in memory until the commit, until there are many, or
 * until a read needs to see them.
 */
final class BufferedTable implements TransactionalTable {
  private static final long MAX_PENDING_BYTES = 4 << 20;

  // HBase's default limit on a cell, less room for the lengths and the timestamp.
  private static final int MAX_CELL_BYTES = (10 << 20) - 64;

  private record Column(ByteBuffer family, ByteBuffer qualifier) {
    Column(byte[] family, byte[] qualifier) {
      this(ByteBuffer.wrap(family), ByteBuffer.wrap(qualifier));
    }
  }

  private final OpenTransaction tx;
  private final TableName name;
  private final Map<ByteBuffer, Map<Column, CellWrite>> pending = new HashMap<>();
  private final Set<TableScanner> scanners = new HashSet<>();
  private long pendingBytes;
  private WriteListener listener = (row, isDelete, cells) -> {};

  BufferedTable(OpenTransaction tx, TableName name) {
    this.tx = tx;
    this.name = name;
  }

  @Override
  public List<Result> get(List<Get> gets) {
    tx.checkOpen();
    List<Get> prepared = gets.stream().map(get -> Operations.prepare(get, tx)).toList();
    if (gets.stream().anyMatch(get -> pending.containsKey(ByteBuffer.wrap(get.getRow())))) {
      sendPending();
    }
    return fetch(gets, prepared);
  }

  @Override
  public Result getForUpdate(Get get) {
    Result result = get(get);
    tx.conflictOn(name, get.getRow());
    return result;
  }

  @Override
  public RowScanner scan(Scan scan) {
    tx.checkOpen();
    Scan prepared = Operations.prepare(scan, tx);
    sendPending();
    TableScanner scanner = new TableScanner(tx, name, prepared, scanners::remove);
    scanners.add(scanner);
    return scanner;
  }

  @Override
  public void put(Put put) {
    tx.checkOpen();
    List<CellWrite> cells = new ArrayList<>();
    for (Cell cell : Operations.cellsOf(put)) {
      byte[] value = CellUtil.cloneValue(cell);
      checkArgument(!Tombstone.is(value), "That value is reserved: it marks a deleted cell.");
      if (cell.getSerializedSize() > MAX_CELL_BYTES) {
        throw new LimitExceededException("A cell of table " + name + " is over 10 MiB.");
      }
      cells.add(withValue(cell, value));
    }
    checkArgument(!cells.isEmpty(), "The Put has no columns.");
    write(put.getRow(), /* isDelete= */ false, cells);
  }

  // A row or a family is deleted column by column. No other column can appear meanwhile, because
  // a transaction that added one would conflict with this one.
  @Override
  public void delete(Delete delete) {
    tx.checkOpen();
    List<Cell> columns = new ArrayList<>();
    Get wholeFamilies = new Get(delete.getRow()).setFilter(new KeyOnlyFilter());
    for (Cell cell : Operations.cellsOf(delete)) {
      if (cell.getType() == Cell.Type.Delete || cell.getType() == Cell.Type.DeleteColumn) {
        columns.add(cell);
      } else {
        wholeFamilies.addFamily(CellUtil.cloneFamily(cell));
      }
    }
    if (delete.isEmpty() || wholeFamilies.hasFamilies()) {
      Collections.addAll(columns, get(wholeFamilies).rawCells());
    }
    write(
        delete.getRow(),
        /* isDelete= */ true,
        columns.stream().map(c -> withValue(c, Tombstone.value())).toList());
  }

  @Override
  public long increment(byte[] row, byte[] family, byte[] qualifier, long amount) {
    tx.checkOpen();
    byte[] stored = currentValue(row, family, qualifier);
    if (stored != null && stored.length != Long.BYTES) {
      throw new RefusedException(
          "Cannot increment a cell of row "
              + Bytes.toStringBinary(row)
              + " in table "
              + name
              + ": it holds "
              + stored.length
              + " bytes, not an eight-byte number.");
    }
    long sum = Math.addExact(stored == null ? 0 : Bytes.toLong(stored), amount);
    put(new Put(row).addColumn(family, qualifier, Bytes.toBytes(sum)));
    return sum;
  }

  void setListener(WriteListener value) {
    listener = value;
  }

  void stagePending() {
    tx.stage(name, pending.values().stream().flatMap(row -> row.values().stream()).toList());
    pending.clear();
    pendingBytes = 0;
  }

  void closeScanners() {
    List.copyOf(scanners).forEach(TableScanner::close);
  }

  private byte @Nullable [] currentValue(byte[] row, byte[] family, byte[] qualifier) {
    CellWrite own =
        pending.getOrDefault(ByteBuffer.wrap(row), Map.of()).get(new Column(family, qualifier));
    if (own != null) {
      return Tombstone.is(own.value()) ? null : own.value();
    }
    Get get = new Get(row).addColumn(family, qualifier);
    return fetch(List.of(get), List.of(Operations.prepare(get, tx))).get(0).value();
  }

  private List<Result> fetch(List<Get> asked, List<Get> prepared) {
    List<Result> answers = tx.cluster().join(name, tx.cluster().reader(name).getAll(prepared));
    List<Result> results = new ArrayList<>();
    for (int i = 0; i < asked.size(); i++) {
      List<Cell> cells = Guard.withoutProof(name, answers.get(i));
      results.add(
          asked.get(i).isCheckExistenceOnly()
              ? Result.create(cells, !cells.isEmpty())
              : Result.create(cells));
    }
    return results;
  }

  private void write(byte[] row, boolean isDelete, List<CellWrite> cells) {
    tx.failOnError(() -> listener.beforeWrite(row, isDelete, cells));
    tx.conflictOn(name, row);
    for (CellWrite cell : cells) {
      CellWrite replaced =
          pending
              .computeIfAbsent(ByteBuffer.wrap(cell.row()), unused -> new HashMap<>())
              .put(new Column(cell.family(), cell.qualifier()), cell);
      pendingBytes += cell.sizeBytes() - (replaced == null ? 0 : replaced.sizeBytes());
    }
    if (pendingBytes >= MAX_PENDING_BYTES) {
      sendPending();
    }
  }

  private void sendPending() {
    if (!pending.isEmpty()) {
      stagePending();
      tx.send();
    }
  }

  private static CellWrite withValue(Cell key, byte[] value) {
    return new CellWrite(
        CellUtil.cloneRow(key), CellUtil.cloneFamily(key), CellUtil.cloneQualifier(key), value);
  }
}
