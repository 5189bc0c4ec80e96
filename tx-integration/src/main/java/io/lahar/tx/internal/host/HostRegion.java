package io.lahar.tx.internal.host;

import io.lahar.tx.Outcome;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Scan;

/** The region in which the host keeps its state. */
public interface HostRegion {
  /** The family of the journal and its checkpoint. */
  String JOURNAL_FAMILY = "j";

  /** The family of the outcomes, whose time to live is {@link Outcome#WINDOW}. */
  String OUTCOMES_FAMILY = "o";

  /** The table's value that holds {@link #lastUsedId}. */
  String LAST_USED_ID = "lahar.last.used.id";

  /** The greatest id in the backup that the installation was restored from, or else zero. */
  long lastUsedId();

  /** Returns once the rows are durable. After a failure, any of them may still turn out to be. */
  void put(List<Put> puts) throws IOException;

  /** Returns the value of every cell that the scan finds. */
  List<byte[]> values(Scan scan) throws IOException;
}
