package io.lahar.client.internal;

import com.google.common.collect.Streams;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import io.lahar.storage.catalog.Records;
import io.lahar.tx.internal.client.OpenTransaction;
import java.util.HashSet;
import java.util.Set;
import org.apache.hadoop.hbase.HConstants;

/**
 * The idempotency keys that queues have been sent, as one transaction sees them. The table's TTL
 * forgets them.
 */
final class SentKeys {
  private final Records rows;

  SentKeys(OpenTransaction tx) {
    rows = new Records(tx.table(tx.namespace().sent()));
  }

  /** A digest spreads the rows, and gives a key of any length one size. */
  static HashCode nameOf(long queueId, String key) {
    return Hashing.sha256().newHasher().putLong(queueId).putUnencodedChars(key).hash();
  }

  /**
   * Records the keys, and returns those that are new. Two transactions that record the same one
   * conflict.
   */
  Set<HashCode> record(Set<HashCode> keys) {
    Set<HashCode> fresh = new HashSet<>();
    Streams.forEachPair(
        keys.stream(),
        rows.get(keys.stream().map(HashCode::asBytes).toList()).stream(),
        (key, row) -> {
          if (row.isEmpty()) {
            rows.put(key.asBytes(), HConstants.EMPTY_BYTE_ARRAY);
            fresh.add(key);
          }
        });
    return fresh;
  }
}
