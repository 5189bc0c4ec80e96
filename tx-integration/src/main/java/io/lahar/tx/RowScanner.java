package io.lahar.tx;

import org.apache.hadoop.hbase.client.Result;

/** The rows of a transactional scan. Iterate once; it closes with its transaction at the latest. */
public interface RowScanner extends Iterable<Result>, AutoCloseable {
  @Override
  void close();
}
