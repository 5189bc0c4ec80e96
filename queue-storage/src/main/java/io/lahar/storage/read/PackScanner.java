package io.lahar.storage.read;

import java.util.List;
import java.util.function.LongConsumer;

/** Runs queries over rows of the events table. */
public interface PackScanner {
  /** Returns the parts in row order, and stops after one that withholds an event. */
  List<PackPart> scan(byte[] startRow, byte[] stopRow, PackQuery query);

  /** Passes on the writer of each mark. */
  void scan(byte[] startRow, byte[] stopRow, MarkQuery query, LongConsumer writers);
}
