package io.lahar.storage.simulation;

import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.lahar.tx.RowScanner;
import io.lahar.tx.TransactionalTable;
import io.lahar.tx.internal.InvalidList;
import io.lahar.tx.internal.Namespace;
import io.lahar.tx.internal.Snapshot;
import io.lahar.tx.internal.client.TransactionScope;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;

/** A transaction over tables in memory, whose rows have one column. */
final class ModelTransaction implements TransactionScope {
  /** Every committed version of every row. An empty value is a deletion. */
  static final class Store {
    private final Map<TableName, NavigableMap<byte[], NavigableMap<Long, byte[]>>> tables =
        new HashMap<>();

    private NavigableMap<byte[], NavigableMap<Long, byte[]>> rowsOf(TableName table) {
      return tables.computeIfAbsent(table, unused -> new TreeMap<>(Bytes.BYTES_COMPARATOR));
    }
  }

  private record Row(TableName table, ByteBuffer key) {}

  private static final byte[] DELETED = {};

  private final ModelHost host;
  private final Store store;
  private final long id;
  private final Snapshot snapshot;
  private final InvalidList invalid;
  private final Map<Row, byte[]> writes = new HashMap<>();
  private final Set<TableName> unchecked = new HashSet<>();

  ModelTransaction(ModelHost host, Store store) {
    this.host = host;
    this.store = store;
    id = host.begin();
    snapshot = host.snapshot();
    invalid = host.invalid();
  }

  InvalidList invalid() {
    return invalid;
  }

  /** Lets its writes to a table conflict with nobody, as if it had only read there. */
  void skipConflictsIn(TableName table) {
    unchecked.add(table);
  }

  /** After a conflict it rolls back. */
  @CanIgnoreReturnValue
  boolean commit() {
    Set<Object> rows =
        new HashSet<>(Sets.filter(writes.keySet(), row -> !unchecked.contains(row.table())));
    if (!host.tryCommit(id, rows)) {
      host.end(id);
      return false;
    }
    writes.forEach((row, value) -> versionsOf(row).put(id, value));
    return true;
  }

  @Override
  public long id() {
    return id;
  }

  @Override
  public Snapshot snapshot() {
    return snapshot;
  }

  @Override
  public Namespace namespace() {
    return Namespace.DEFAULT;
  }

  @Override
  public TransactionalTable table(TableName name) {
    return new View(name);
  }

  @Override
  public void announce(long topic) {}

  @Override
  public void changeCatalog() {}

  @Override
  public void checkNotExpired() {}

  private NavigableMap<Long, byte[]> versionsOf(Row row) {
    return store.rowsOf(row.table()).computeIfAbsent(row.key().array(), unused -> new TreeMap<>());
  }

  private final class View implements TransactionalTable {
    private final TableName name;

    View(TableName name) {
      this.name = name;
    }

    @Override
    public List<Result> get(List<Get> gets) {
      return gets.stream().map(get -> read(get.getRow())).toList();
    }

    @Override
    public RowScanner scan(Scan scan) {
      List<Result> rows =
          store.rowsOf(name).subMap(scan.getStartRow(), scan.getStopRow()).keySet().stream()
              .map(this::read)
              .filter(row -> !row.isEmpty())
              .toList();
      return new RowScanner() {
        @Override
        public Iterator<Result> iterator() {
          return rows.iterator();
        }

        @Override
        public void close() {}
      };
    }

    @Override
    public void put(Put put) {
      var unused = versionsOf(rowOf(put.getRow()));
      writes.put(
          rowOf(put.getRow()),
          CellUtil.cloneValue(put.getFamilyCellMap().firstEntry().getValue().get(0)));
    }

    @Override
    public void delete(Delete delete) {
      writes.put(rowOf(delete.getRow()), DELETED);
    }

    @Override
    public Result getForUpdate(Get get) {
      throw new UnsupportedOperationException();
    }

    @Override
    public long increment(byte[] row, byte[] family, byte[] qualifier, long amount) {
      throw new UnsupportedOperationException();
    }

    private Result read(byte[] key) {
      byte[] value = writes.get(rowOf(key));
      if (value == null) {
        value =
            versionsOf(rowOf(key)).descendingMap().entrySet().stream()
                .filter(version -> snapshot.hasEnded(version.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(DELETED);
      }
      return Result.create(
          value.length == 0
              ? List.<Cell>of()
              : List.of(new KeyValue(key, DELETED, DELETED, value)));
    }

    private Row rowOf(byte[] key) {
      return new Row(name, ByteBuffer.wrap(key));
    }
  }
}
