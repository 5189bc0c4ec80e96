package io.lahar.storage.catalog;

import io.lahar.tx.internal.client.TransactionScope;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Rows of the catalog that stop all eviction, each for as long as one transaction stays open. A
 * backup needs the events that its cursors have not finished, however far the live ones move.
 */
public final class EvictionHolds {
  private static final byte[] PREFIX = {'h'};

  private final TransactionScope tx;
  private final Records rows;

  public EvictionHolds(TransactionScope tx) {
    this.tx = tx;
    rows = new Records(tx.table(tx.namespace().catalog()));
  }

  /** Adds a hold, and clears away those that have ended. */
  public void add(long holderId) {
    holders().stream().filter(tx.snapshot()::hasEnded).forEach(id -> rows.delete(rowOf(id)));
    rows.put(rowOf(holderId), HConstants.EMPTY_BYTE_ARRAY);
  }

  public boolean isAnyInForce() {
    return !holders().stream().allMatch(tx.snapshot()::hasEnded);
  }

  private List<Long> holders() {
    List<Long> ids = new ArrayList<>();
    rows.forEachUnder(PREFIX, row -> ids.add(Bytes.toLong(row.getRow(), PREFIX.length)));
    return ids;
  }

  private static byte[] rowOf(long holderId) {
    return Bytes.add(PREFIX, Bytes.toBytes(holderId));
  }
}
