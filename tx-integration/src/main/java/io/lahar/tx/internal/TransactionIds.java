package io.lahar.tx.internal;

import java.time.Instant;
import org.apache.tephra.TxConstants;

/** Tephra's transaction ids are the host's time in milliseconds, times a million, plus a count. */
public final class TransactionIds {
  /** A cell that was written before its table was enabled has a time in milliseconds, far below. */
  public static final long LEAST = 1_000_000_000_000_000_000L;

  private TransactionIds() {}

  public static Instant timeOf(long id) {
    return Instant.ofEpochMilli(id / TxConstants.MAX_TX_PER_MS);
  }

  public static long firstAt(Instant time) {
    return time.toEpochMilli() * TxConstants.MAX_TX_PER_MS;
  }

  /** When a cell was written, whether its timestamp is a transaction id or a plain time. */
  public static long millisOfCell(long timestamp) {
    return timestamp >= LEAST ? timestamp / TxConstants.MAX_TX_PER_MS : timestamp;
  }
}
