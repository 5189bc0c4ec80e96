package io.lahar.tx.internal.client;

import java.util.List;

/** Hears of a transaction's writes to one table. */
public interface WriteListener {
  /** A delete has a cell for each column that it removes. The table still reads as before. */
  void beforeWrite(byte[] row, boolean isDelete, List<CellWrite> cells);
}
