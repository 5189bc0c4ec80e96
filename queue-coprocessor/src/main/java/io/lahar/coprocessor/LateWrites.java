package io.lahar.coprocessor;

import io.lahar.tx.internal.Guard;
import java.io.IOException;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.regionserver.MiniBatchOperationInProgress;

/**
 * Keeps the writes of transactions that have ended out of one region.
 *
 * <p>Once an invalid id is pruned, a cell of it would read as committed. So a region asks the host
 * what has ended before its first write, and again when it is {@linkplain #fence fenced} for a
 * sweep.
 */
final class LateWrites {
  private final ReentrantReadWriteLock inFlight = new ReentrantReadWriteLock();
  private volatile boolean informed;

  /** Comes before HBase locks anything for a write, because it may wait for the host. */
  void prepare(ClusterLink link) throws IOException {
    if (!informed) {
      var unused = link.currentView();
      informed = true;
    }
  }

  /** Admits a batch or throws. Either way, the same thread must then call {@link #leave}. */
  void enter(ClusterLink link, MiniBatchOperationInProgress<Mutation> batch) throws IOException {
    inFlight.readLock().lock();
    for (int i = 0; i < batch.size(); i++) {
      if (batch.getOperation(i) instanceof Put put && link.knowsEnded(put.getTimestamp())) {
        throw new DoNotRetryIOException("Refused: " + Guard.TRANSACTION_ENDED + ".");
      }
    }
  }

  void leave() {
    if (inFlight.getReadHoldCount() > 0) {
      inFlight.readLock().unlock();
    }
  }

  /** After this, a transaction that has ended by now has all its cells here that it ever will. */
  @SuppressWarnings("LockNotBeforeTry") // Taking the lock only waits for the writes in flight.
  void fence(ClusterLink link) throws IOException {
    var unused = link.currentView();
    inFlight.writeLock().lock();
    inFlight.writeLock().unlock();
  }
}
