package io.lahar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Futures;
import io.lahar.client.LaharClient;
import io.lahar.client.ManualTransaction;
import io.lahar.client.Transaction;
import io.lahar.it.support.ClusterTest;
import io.lahar.tx.ConflictException;
import io.lahar.tx.LimitExceededException;
import io.lahar.tx.NotFoundException;
import io.lahar.tx.RefusedException;
import io.lahar.tx.TransactionalTable;
import io.lahar.tx.internal.Namespace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.LongStream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.ColumnPaginationFilter;
import org.apache.hadoop.hbase.filter.ColumnPrefixFilter;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FirstKeyOnlyFilter;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter;
import org.apache.hadoop.hbase.filter.PageFilter;
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter;
import org.apache.hadoop.hbase.filter.TimestampsFilter;
import org.apache.hadoop.hbase.filter.ValueFilter;
import org.apache.hadoop.hbase.regionserver.wal.WALActionsListener;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.wal.WAL;
import org.apache.hadoop.hbase.wal.WALEdit;
import org.apache.hadoop.hbase.wal.WALKey;
import org.junit.Test;

/** A transaction's reads and writes of the user's tables. */
public class TableTest extends ClusterTest {
  private static final byte[] ROW = Bytes.toBytes("row");
  private static final byte[] OTHER = Bytes.toBytes("other");

  @Test
  public void aTransactionSeesItsOwnWritesAndOthersDoNotUntilItCommits() throws Exception {
    TableName table = newTable();
    write(table, "b", "old");
    write(table, "c", "doomed");
    try (ManualTransaction tx = lahar.begin();
        ManualTransaction overlapping = lahar.begin()) {
      tx.table(table).put(put("a", "new"));
      tx.table(table).put(put("b", "newer"));
      tx.table(table).delete(new Delete(Bytes.toBytes("c")));

      assertThat(scan(tx, table, new Scan())).containsExactly("a=new", "b=newer");
      assertThat(scan(tx, table, new Scan().setReversed(true))).containsExactly("b=newer", "a=new");
      assertThat(read(table, "a")).isNull();
      tx.commit();
      assertThat(scan(overlapping, table, new Scan())).containsExactly("b=old", "c=doomed");
    }
    assertThat(scan(table, new Scan())).containsExactly("a=new", "b=newer");
  }

  @Test
  public void aRollbackBringsBackTheRow() throws Exception {
    TableName table = newTable();
    write(table, "row", "kept");
    try (ManualTransaction tx = lahar.begin()) {
      writeNow(tx, table, "row", "undone");
      cluster.compact(table);
    }
    cluster.compact(table);
    assertThat(read(table, "row")).isEqualTo("kept");
  }

  @Test
  public void deletesTakeAColumnAFamilyOrARow() throws Exception {
    TableName table =
        newTable(ColumnFamilyDescriptorBuilder.of(FAMILY), ColumnFamilyDescriptorBuilder.of(OTHER));
    lahar.inTransaction(tx ->
        tx.table(table)
            .put(
                put("row", "1")
                    .addColumn(FAMILY, OTHER, Bytes.toBytes("2"))
                    .addColumn(OTHER, COLUMN, Bytes.toBytes("3"))));

    lahar.inTransaction(tx -> tx.table(table).delete(new Delete(ROW).addColumns(FAMILY, COLUMN)));
    assertThat(scan(table, new Scan())).containsExactly("row=2", "row=3");
    lahar.inTransaction(tx -> tx.table(table).delete(new Delete(ROW).addFamily(FAMILY)));
    assertThat(scan(table, new Scan())).containsExactly("row=3");
    lahar.inTransaction(tx -> {
      tx.table(table).delete(new Delete(ROW));
      tx.table(table).put(put("row", "4"));
    });
    assertThat(scan(table, new Scan())).containsExactly("row=4");
  }

  @Test
  public void anEmptyValueAndAnEmptyQualifierAreLikeAnyOther() throws Exception {
    TableName table = newTable();
    byte[] empty = {};
    for (String value : List.of("first", "second", "")) {
      lahar.inTransaction(
          tx -> tx.table(table).put(new Put(ROW).addColumn(FAMILY, empty, Bytes.toBytes(value))));
      assertThat(scan(table, new Scan())).containsExactly("row=" + value);
      assertThat(scan(table, new Scan().addColumn(FAMILY, empty))).containsExactly("row=" + value);
    }
    lahar.inTransaction(tx -> tx.table(table).delete(new Delete(ROW)));
    assertThat(scan(table, new Scan())).isEmpty();
    assertThat(
            lahar
                .<Result, RuntimeException>callInTransaction(
                    tx -> tx.table(table).get(new Get(ROW)))
                .isEmpty())
        .isTrue();
  }

  @Test
  public void aUsersFilterSeesOnlyWhatTheTransactionDoes() throws Exception {
    TableName table = newTable();
    for (String row : List.of("a", "b", "c", "d")) {
      write(table, row, "old");
    }
    write(table, "b", "new");
    lahar.inTransaction(tx -> tx.table(table).delete(new Delete(Bytes.toBytes("c"))));
    writeNow(closeLater(lahar.begin()), table, "d", "open");

    BinaryComparator old = new BinaryComparator(Bytes.toBytes("old"));
    List<MultiRowRangeFilter.RowRange> fromB =
        List.of(new MultiRowRangeFilter.RowRange("b", true, "z", true));
    assertThat(scan(table, new ValueFilter(CompareOperator.EQUAL, old)))
        .containsExactly("a=old", "d=old");
    assertThat(scan(table, new SingleColumnValueFilter(FAMILY, COLUMN, CompareOperator.EQUAL, old)))
        .containsExactly("a=old", "d=old");
    assertThat(scan(table, new MultiRowRangeFilter(new ArrayList<>(fromB))))
        .containsExactly("b=new", "d=old");
    assertThat(scan(table, new ColumnPrefixFilter(COLUMN)))
        .containsExactly("a=old", "b=new", "d=old");
    assertThat(scan(table, new ColumnPaginationFilter(1, COLUMN)))
        .containsExactly("a=old", "b=new", "d=old");
    List<Long> oldVersions =
        cluster.rawCells(table, new Scan()).stream()
            .filter(cell -> CellUtil.matchingValue(cell, old.getValue()))
            .map(Cell::getTimestamp)
            .toList();
    assertThat(scan(table, new TimestampsFilter(oldVersions, true)))
        .containsExactly("a=old", "d=old");
    assertThat(scan(table, new FirstKeyOnlyFilter())).containsExactly("a=old", "b=new", "d=old");
    assertThat(scan(table, new PageFilter(3))).containsExactly("a=old", "b=new", "d=old");
    assertThat(scan(table, new KeyOnlyFilter())).containsExactly("a=", "b=", "d=");
  }

  @Test
  public void ofTwoWritersOfARowTheSecondToCommitConflicts() throws Exception {
    TableName table = newTable();
    try (ManualTransaction first = lahar.begin();
        ManualTransaction second = lahar.begin()) {
      first.table(table).put(put("row", "first"));
      second.table(table).put(new Put(ROW).addColumn(FAMILY, OTHER, ROW));
      first.commit();
      assertThatThrownBy(second::commit).isInstanceOf(ConflictException.class);
    }
    assertThat(scan(table, new Scan())).containsExactly("row=first");
  }

  @Test
  public void getForUpdatePreventsWriteSkew() throws Exception {
    TableName table = newTable();
    try (ManualTransaction first = lahar.begin();
        ManualTransaction second = lahar.begin()) {
      first.table(table).getForUpdate(get("bob"));
      first.table(table).put(put("ann", "off duty"));
      second.table(table).getForUpdate(get("ann"));
      second.table(table).put(put("bob", "off duty"));
      first.commit();
      assertThatThrownBy(second::commit).isInstanceOf(ConflictException.class);
    }
  }

  @Test
  public void concurrentIncrementsAllCount() throws Exception {
    TableName table = newTable();
    ExecutorService threads = Executors.newFixedThreadPool(4);
    Callable<Long> increment =
        () -> lahar.callInTransaction(tx -> tx.table(table).increment(ROW, FAMILY, COLUMN, 1));
    List<Long> results =
        Lists.transform(
            threads.invokeAll(Collections.nCopies(100, increment)), Futures::getUnchecked);
    threads.shutdown();
    assertThat(results)
        .containsExactlyInAnyOrderElementsOf(LongStream.rangeClosed(1, 100).boxed().toList());
  }

  @Test
  public void anIncrementRefusesACellThatIsNoNumber() throws Exception {
    TableName table = newTable();
    write(table, "row", "text");
    assertThatThrownBy(
            () -> lahar.inTransaction(tx -> tx.table(table).increment(ROW, FAMILY, COLUMN, 1)))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("eight-byte");
  }

  @Test
  public void aTableMustBeEnabledAndKeepsItsRows() throws Exception {
    TableName table = newPlainTable();
    try (Table plain = cluster.connection().getTable(table)) {
      plain.put(put("row", "before"));
      assertThatThrownBy(() -> read(table, "row"))
          .isInstanceOf(RefusedException.class)
          .hasMessageContaining("enableTable");

      admin.enableTable(table);
      admin.enableTable(table);
      writeNow(closeLater(lahar.begin()), table, "row", "uncommitted");
      assertThat(read(table, "row")).isEqualTo("before");
      assertThat(plain.get(get("row")).rawCells())
          .extracting(CellUtil::cloneValue)
          .containsExactly(Bytes.toBytes("before"));
      assertThatThrownBy(() -> plain.put(put("row", "plain"))).hasMessageContaining("tx.table");
      assertThatThrownBy(() -> plain.delete(new Delete(ROW))).hasMessageContaining("tx.table");
      assertThatThrownBy(() -> plain.incrementColumnValue(ROW, FAMILY, OTHER, 1))
          .hasMessageContaining("tx.table");
    }
    assertThatThrownBy(() -> read(TableName.valueOf("absent"), "row"))
        .isInstanceOf(NotFoundException.class);
    assertThatThrownBy(() -> read(Namespace.DEFAULT.catalog(), "row"))
        .hasMessageContaining("internal");
  }

  @Test
  public void aFamilyThatIsAddedLaterIsRefusedUntilTheTableIsEnabledAgain() throws Exception {
    TableName table = newTable();
    cluster.admin().addColumnFamily(table, ColumnFamilyDescriptorBuilder.of(OTHER));
    LaharClient.Work<RuntimeException> write =
        tx -> tx.table(table).put(new Put(ROW).addColumn(OTHER, COLUMN, ROW));
    assertThatThrownBy(() -> lahar.inTransaction(write))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("again");
    admin.enableTable(table);
    lahar.inTransaction(write);
    assertThat(scan(table, new Scan())).containsExactly("row=row");
  }

  @Test
  public void tooManyChangedRowsAreRefusedAndNothingCommits() throws Exception {
    TableName table = newTable();
    try (ManualTransaction tx = lahar.begin()) {
      for (int i = 0; i < TransactionalTable.MAX_CHANGED_ROWS; i++) {
        tx.table(table).put(put("row" + i, ""));
      }
      assertThatThrownBy(() -> tx.table(table).put(put("one more", "")))
          .isInstanceOf(LimitExceededException.class)
          .hasMessageContaining("100000");
      assertThatThrownBy(tx::commit).isInstanceOf(LimitExceededException.class);
    }
    assertThat(scan(table, new Scan())).isEmpty();
  }

  @Test
  public void aScanOutlastsASplitAndAMove() throws Exception {
    TableName table = newTable();
    List<String> rows = numbers(1_000, 3_000);
    lahar.inTransaction(tx -> rows.forEach(row -> tx.table(table).put(put(row, "old"))));
    List<String> seen = new ArrayList<>();
    try (ManualTransaction tx = lahar.begin()) {
      for (Result row : tx.table(table).scan(new Scan().setCaching(10).setMaxResultSize(1_000))) {
        seen.add(Bytes.toString(row.getRow()) + Bytes.toString(row.value()));
        if (seen.size() == 100) {
          lahar.inTransaction(
              other -> rows.forEach(changed -> other.table(table).put(put(changed, "new"))));
          cluster.split(table, Bytes.toBytes("2000"));
        } else if (seen.size() == 500) {
          cluster.move(table);
        }
      }
    }
    assertThat(seen).isEqualTo(Lists.transform(rows, row -> row + "old"));
  }

  @Test
  public void aWriteThatAsksToSkipTheLogIsLoggedAnyway() throws Exception {
    TableName name = TableName.valueOf(newName());
    cluster
        .admin()
        .createTable(
            TableDescriptorBuilder.newBuilder(name)
                .setColumnFamily(ColumnFamilyDescriptorBuilder.of(FAMILY))
                .setDurability(Durability.SKIP_WAL)
                .build());
    admin.enableTable(name);
    List<TableName> logged = new CopyOnWriteArrayList<>();
    WALActionsListener listener =
        new WALActionsListener() {
          @Override
          public void postAppend(long bytes, long millis, WALKey key, WALEdit edit) {
            logged.add(key.getTableName());
          }
        };
    WAL log = cluster.regions(name).get(0).getWAL();
    log.registerWALActionsListener(listener);
    lahar.inTransaction(
        tx -> tx.table(name).put(put("row", "logged").setDurability(Durability.SKIP_WAL)));
    log.unregisterWALActionsListener(listener);
    assertThat(logged).contains(name);
  }

  private List<String> scan(TableName table, Filter filter) {
    return scan(table, new Scan().setFilter(filter));
  }

  private List<String> scan(TableName table, Scan scan) {
    return lahar.callInTransaction(tx -> scan(tx, table, scan));
  }

  private static List<String> scan(Transaction tx, TableName table, Scan scan) {
    return cellsOf(tx.table(table).scan(scan));
  }
}
