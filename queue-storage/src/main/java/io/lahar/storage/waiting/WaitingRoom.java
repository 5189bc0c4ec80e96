package io.lahar.storage.waiting;

import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.Records;
import io.lahar.storage.keyspace.Point;
import io.lahar.storage.keyspace.RoutingRule;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.tx.internal.client.TransactionScope;
import java.util.List;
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
  final long queueId;
  final Group group;
  final Records rows;
  final FanOut fanOut = new FanOut(this);
  private final byte[] prefix;
  private int rowsUsed;

  public WaitingRoom(TransactionScope tx, long queueId, Group group) {
    this.queueId = queueId;
    this.tx = tx;
    this.group = group;
    rows = new Records(tx.table(tx.namespace().waiting()));
    prefix = Bytes.add(group.rowPrefix(), new byte[] {'w'}, Bytes.toBytes(group.epoch()));
  }

  /** For a take that is only to look, and will never commit. */
  public void skipFanOuts() {
    fanOut.skip();
  }

  /** The same room in another transaction. */
  public WaitingRoom in(TransactionScope other) {
    return new WaitingRoom(other, queueId, group);
  }

  public Group group() {
    return group;
  }

  /** Whether a take should stop, because it has moved so many events. */
  public boolean isWornOut() {
    return rowsUsed >= MOST_ROWS_PER_TAKE || fanOut.isWornOut();
  }

  /**
   * What the transaction must add to the group's stream, for the subscribers of the events that it
   * has come to.
   */
  public List<StoredEvent> relays() {
    return fanOut.relays();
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

  RoutingRule rule() {
    return group.partitioning().rule();
  }

  Point pointOf(Pending pending) {
    return rule().pointOf(pending.event());
  }

  boolean hasExpired(Pending pending) {
    return group.hasExpired(pending.event(), tx.beganMillis());
  }

  /** The key among whose events this one has an order, if any. */
  public @Nullable Point keyOf(Pending pending) {
    return rule().orderKeyOf(pending.event());
  }
}
