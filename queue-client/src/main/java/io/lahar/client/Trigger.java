package io.lahar.client;

import io.lahar.client.internal.Checks;
import org.apache.hadoop.hbase.TableName;

/**
 * Turns each Put and Delete on a table into a {@link RowChange} on a queue.
 *
 * @param oldValues whether a change has what its columns held before, which costs each write a read
 */
public record Trigger(TableName table, String queue, boolean oldValues) {
  /** The key that holds the changed row. */
  public static final String ROW_KEY = "row";

  /** The key that holds the table's name. */
  public static final String TABLE_KEY = "table";

  public Trigger {
    Checks.queueName(queue);
  }

  public static Trigger of(TableName table, QueueRef<?> queue) {
    return new Trigger(table, queue.name(), false);
  }

  public Trigger withOldValues() {
    return new Trigger(table, queue, true);
  }
}
