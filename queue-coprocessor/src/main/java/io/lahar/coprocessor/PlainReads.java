package io.lahar.coprocessor;

import com.google.common.collect.MapMaker;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.hbase.client.Query;
import org.apache.hadoop.hbase.regionserver.InternalScanner;

/**
 * The plain reads that are running in a region. They have no transaction, so the host does not know
 * which versions they need.
 */
final class PlainReads {
  // Weak, because no hook tells of a read that fails.
  private final Map<Object, Long> endedThrough = new MapMaker().weakKeys().makeMap();

  /** Takes a view for the read, and holds back cleaning for it until it {@linkplain #end ends}. */
  ClusterLink.HostView start(Query read, ClusterLink link) throws IOException {
    endedThrough.put(read, 0L);
    try {
      ClusterLink.HostView view = link.currentView();
      endedThrough.put(read, view.snapshot().endedThrough());
      return view;
    } catch (IOException | RuntimeException e) {
      end(read);
      throw e;
    }
  }

  synchronized void continueAs(Query read, InternalScanner scanner) {
    Long bound = endedThrough.get(read);
    if (bound != null) {
      endedThrough.put(scanner, bound);
      end(read);
    }
  }

  void end(Object readOrScanner) {
    endedThrough.remove(readOrScanner);
  }

  /** Lowers the host's bound, which must have been taken before this call. */
  synchronized long seenByAll(long byTransactions) {
    return endedThrough.values().stream().reduce(byTransactions, Math::min);
  }
}
