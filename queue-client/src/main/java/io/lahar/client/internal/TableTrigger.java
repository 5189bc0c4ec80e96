package io.lahar.client.internal;

import io.lahar.client.Event;
import io.lahar.client.QueueRef;
import io.lahar.client.RowChange;
import io.lahar.client.Trigger;
import io.lahar.storage.catalog.Triggers;
import io.lahar.tx.TransactionalTable;
import io.lahar.tx.internal.client.CellWrite;
import io.lahar.tx.internal.client.WriteListener;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;

/** Enqueues the changes that one transaction makes to one table. */
final class TableTrigger implements WriteListener {
  private final TableName name;
  private final TransactionalTable table;
  private final List<Triggers.Entry> triggers;
  private final EventWriter events;

  TableTrigger(
      TableName name, TransactionalTable table, List<Triggers.Entry> triggers, EventWriter events) {
    this.name = name;
    this.table = table;
    this.triggers = triggers;
    this.events = events;
  }

  @Override
  public void beforeWrite(byte[] row, boolean isDelete, List<CellWrite> cells) {
    Result old =
        triggers.stream().anyMatch(Triggers.Entry::oldValues)
            ? read(row, cells)
            : Result.EMPTY_RESULT;
    for (Triggers.Entry trigger : triggers) {
      List<RowChange.Column> columns =
          cells.stream()
              .map(cell ->
                  new RowChange.Column(
                      cell.family(),
                      cell.qualifier(),
                      isDelete ? null : cell.value(),
                      trigger.oldValues() ? old.getValue(cell.family(), cell.qualifier()) : null))
              .toList();
      RowChange change =
          new RowChange(
              name, isDelete ? RowChange.Operation.DELETE : RowChange.Operation.PUT, row, columns);
      events.add(
          QueueRef.of(trigger.queue(), RowChange.CODEC),
          Event.of(change)
              .key(Trigger.ROW_KEY, row)
              .key(Trigger.TABLE_KEY, name.getNameAsString()));
    }
  }

  private Result read(byte[] row, List<CellWrite> cells) {
    Get get = new Get(row);
    cells.forEach(cell -> get.addColumn(cell.family(), cell.qualifier()));
    return table.get(get);
  }
}
