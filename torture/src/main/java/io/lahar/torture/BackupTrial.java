package io.lahar.torture;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.Collections2;
import com.google.common.collect.Sets;
import io.lahar.client.LaharClient;
import io.lahar.torture.check.Books;
import io.lahar.torture.check.Checker;
import io.lahar.torture.check.Entry;
import io.lahar.torture.check.History;
import io.lahar.torture.check.Violations;
import io.lahar.torture.client.Bank;
import io.lahar.torture.client.Consumers;
import io.lahar.torture.cluster.Patience;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;

/** Takes a backup while the faults go on, and at the end restores and checks it. */
final class BackupTrial {
  private final Rig rig;
  private final Set<Long> acknowledgedBefore = new HashSet<>();
  private final FutureTask<String> taken = new FutureTask<>(this::take);

  BackupTrial(Rig rig) {
    this.rig = rig;
  }

  void start() {
    new Thread(taken, "backup").start();
  }

  String awaitName() throws InterruptedException {
    try {
      return taken.get();
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw new IllegalStateException("The backup failed.", e);
    }
  }

  /** The copy must be a state that the live bank could have stopped in, and drain like it. */
  void check(List<Entry> liveHistory, Books live, Violations violations)
      throws IOException, InterruptedException {
    Bank copy = Bank.COPY;
    try (LaharClient lahar =
        LaharClient.builder(rig.cluster.clientSettings()).namespace(copy.namespace()).connect()) {
      lahar.admin().restoreInPlace(awaitName());
      Set<Long> restored = copy.books(rig.connection).receipts();
      Sets.difference(acknowledgedBefore, restored)
          .forEach(id ->
              violations.add(
                  Violations.Kind.LOSS,
                  "the backup lacks " + id + ", which had committed before it."));
      Sets.difference(restored, live.receipts())
          .forEach(id ->
              violations.add(
                  Violations.Kind.UNCOMMITTED_READ,
                  "the backup has " + id + ", which never committed."));
      // A batch that only records a failure runs no handler and so has no receipt, but it can relay
      // a notice.
      Set<Long> tried = liveHistory.stream().map(Entry::id).collect(Collectors.toSet());
      for (TableName table :
          List.of(
              copy.accounts(), copy.sequences(), TableName.valueOf(copy.namespace(), "events"))) {
        Sets.difference(writersOfCells(table), restored).stream()
            .filter(id -> copy.tables().contains(table) || tried.contains(id))
            .forEach(id ->
                violations.add(
                    Violations.Kind.UNCOMMITTED_READ, table + " has a cell of " + id + "."));
      }

      new Consumers(copy, new History(copy.historyIn(rig.folder))).start(lahar);
      Run.awaitDrained(lahar);
      List<Entry> history =
          new ArrayList<>(Collections2.filter(liveHistory, entry -> restored.contains(entry.id())));
      // The copy may be from before any of the rewinds.
      liveHistory.stream()
          .filter(entry -> entry.kind() == Entry.Kind.REWIND)
          .forEach(entry ->
              history.add(
                  new Entry(
                      entry.kind(),
                      entry.id(),
                      new long[] {entry.values()[0], 0},
                      entry.sources())));
      Books books = copy.books(rig.connection);
      history.addAll(History.readAll(copy.historyIn(rig.folder)));
      var _ = new Checker("the restored copy", books, violations).check(history);
    }
  }

  // A fault may well end an attempt, and an operator would then make another.
  private String take() throws IOException, InterruptedException {
    History.readAll(Bank.LIVE.historyIn(rig.folder)).stream()
        .filter(entry -> entry.kind() == Entry.Kind.SAID_COMMITTED)
        .forEach(entry -> acknowledgedBefore.add(entry.id()));
    AtomicInteger attempt = new AtomicInteger();
    Patience.require(
        "a backup succeeds",
        () -> {
          rig.lahar.admin().backup("attempt" + attempt.incrementAndGet());
          return true;
        });
    return "attempt" + attempt.get();
  }

  /** The timestamps of the stored cells that no Delete hides. A Delete comes before its cell. */
  private Set<Long> writersOfCells(TableName name) throws IOException {
    Set<Long> writers = new HashSet<>();
    try (Table table = rig.connection.getTable(name);
        ResultScanner rows =
            table.getScanner(
                new Scan().setRaw(true).readAllVersions().setFilter(new KeyOnlyFilter()))) {
      for (Result row : rows) {
        Cell delete = null;
        for (Cell cell : row.rawCells()) {
          if (cell.getType() != Cell.Type.Put) {
            delete = cell;
          } else if (delete == null
              || delete.getTimestamp() != cell.getTimestamp()
              || !CellUtil.matchingColumn(delete, cell)) {
            writers.add(cell.getTimestamp());
          }
        }
      }
    }
    return writers;
  }
}
