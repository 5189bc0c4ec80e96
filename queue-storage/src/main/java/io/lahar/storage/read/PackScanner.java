package io.lahar.storage.read;

import java.util.List;

/** Runs a query over rows of the events table. */
public interface PackScanner {
  /** Returns the parts in row order, and stops after one that withholds an event. */
  List<PackPart> scan(byte[] startRow, byte[] stopRow, PackQuery query);
}
