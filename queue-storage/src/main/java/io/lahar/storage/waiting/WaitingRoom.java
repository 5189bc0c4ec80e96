package io.lahar.storage.waiting;

import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.Records;
import io.lahar.storage.keyspace.Point;
import io.lahar.tx.internal.TransactionIds;
import io.lahar.tx.internal.client.TransactionScope;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * One group's waiting events, as one transaction reads and changes them.
 *
 * <pre>
 * row = the group's prefix, "w", its epoch (8), section, key
 * </pre>
 */
public final class WaitingRoom {
  // Each changed row is a key in the commit, and a take must stay far below the limit on those.
  private static final int MOST_ROWS_PER_TAKE = 4_000;

  /** The kinds of rows. */
  enum Section {
    TIMERS('t'),
    LINES('l'),
    CHUNKS('c'),
    TRIALS('p');

    final byte tag;

    Section(char tag) {
      this.tag = (byte) tag;
    }
  }

  final TransactionScope tx;
  final Group group;
  final Records rows;
  private final byte[] prefix;
  private int rowsUsed;

  public WaitingRoom(TransactionScope tx, Group group) {
    this.tx = tx;
    this.group = group;
    rows = new Records(tx.table(tx.namespace().waiting()));
    prefix = Bytes.add(group.rowPrefix(), new byte[] {'w'}, Bytes.toBytes(group.epoch()));
  }

  /** When the transaction began. */
  public long nowMillis() {
    return TransactionIds.timeOf(tx.id()).toEpochMilli();
  }

  /** Whether a take should stop, because it has moved so many events. */
  public boolean isWornOut() {
    return rowsUsed >= MOST_ROWS_PER_TAKE;
  }

  void useRow() {
    rowsUsed++;
  }

  byte[] prefix() {
    return prefix;
  }

  byte[] row(Section section, byte[]... key) {
    return Bytes.add(prefix, new byte[] {section.tag}, Bytes.add(key));
  }

  Point pointOf(Pending pending) {
    return group.partitioning().rule().pointOf(pending.event());
  }

  /** The key among whose events this one has an order, if any. */
  @Nullable Point keyOf(Pending pending) {
    if (group.partitioning().rule().requiredKey().isEmpty()) {
      return null;
    }
    Point point = pointOf(pending);
    return point.equals(Point.FIRST) ? null : point;
  }
}
