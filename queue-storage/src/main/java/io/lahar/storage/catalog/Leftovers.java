package io.lahar.storage.catalog;

import io.lahar.tx.internal.client.TransactionScope;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * The rows that a drop or a rewind left behind. They may be too many for its transaction, so the
 * catalog lists their prefixes for housekeeping.
 */
public final class Leftovers {
  private static final int ROWS_PER_TRANSACTION = 10_000;

  /** The tables that can have leftovers. */
  public enum Place {
    WAITING('x'),
    ROUTING('y');

    private final byte tag;

    Place(char tag) {
      this.tag = (byte) tag;
    }
  }

  private final byte[] listPrefix;
  private final Records list;
  private final Records rows;

  public Leftovers(TransactionScope tx, Place place) {
    listPrefix = new byte[] {place.tag};
    list = new Records(tx.table(tx.namespace().catalog()));
    rows =
        new Records(
            tx.table(place == Place.WAITING ? tx.namespace().waiting() : tx.namespace().routing()));
  }

  public void add(byte[] prefix) {
    list.put(Bytes.add(listPrefix, prefix), HConstants.EMPTY_BYTE_ARRAY);
  }

  public List<byte[]> prefixes() {
    List<byte[]> prefixes = new ArrayList<>();
    list.forEachUnder(
        listPrefix,
        row -> prefixes.add(Bytes.tail(row.getRow(), row.getRow().length - listPrefix.length)));
    return prefixes;
  }

  /**
   * Deletes some rows under a prefix, from the given one on. Returns where to go on, if any are
   * left.
   */
  public Optional<byte[]> clear(byte[] prefix, byte[] from) {
    List<byte[]> found = rows.keys(from, Records.endOf(prefix), ROWS_PER_TRANSACTION);
    found.forEach(rows::delete);
    if (found.size() == ROWS_PER_TRANSACTION) {
      return Optional.of(found.get(found.size() - 1));
    }
    list.delete(Bytes.add(listPrefix, prefix));
    return Optional.empty();
  }
}
