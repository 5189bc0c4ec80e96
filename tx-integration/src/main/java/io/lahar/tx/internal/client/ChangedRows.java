package io.lahar.tx.internal.client;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import io.lahar.tx.LimitExceededException;
import io.lahar.tx.TransactionalTable;
import io.lahar.tx.internal.IdSet;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import org.apache.hadoop.hbase.TableName;
import org.apache.tephra.TransactionAware;

/**
 * The rows on which a transaction conflicts, as 64-bit hashes. Two rows with one hash can cause a
 * needless conflict, never a missed one.
 */
final class ChangedRows {
  private static final HashFunction HASH = Hashing.murmur3_128();

  private final LongSet hashes = new LongOpenHashSet();

  void add(TableName table, byte[] row) {
    // No table's name holds a zero byte, so no two pairs of table and row run together.
    add(HASH.newHasher().putBytes(table.getName()).putByte((byte) 0).putBytes(row).hash().asLong());
  }

  /** Adds a change as a {@link TransactionAware} names it. */
  void addForeign(byte[] change) {
    add(HASH.hashBytes(change).asLong());
  }

  IdSet hashes() {
    return IdSet.of(hashes.longStream());
  }

  private void add(long hash) {
    if (hashes.add(hash) && hashes.size() > TransactionalTable.MAX_CHANGED_ROWS) {
      throw new LimitExceededException(
          "A transaction may change at most "
              + TransactionalTable.MAX_CHANGED_ROWS
              + " table rows."
              + " Nothing was committed; split the work into smaller transactions.");
    }
  }
}
