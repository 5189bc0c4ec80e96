package io.lahar.tx.internal.host;

import com.google.common.annotations.VisibleForTesting;
import io.lahar.tx.internal.IdSet;
import io.lahar.tx.internal.Snapshot;
import io.lahar.tx.internal.protocol.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.tephra.Transaction;
import org.apache.tephra.TransactionFailureException;
import org.apache.tephra.TransactionManager;
import org.apache.tephra.TxConstants;
import org.apache.tephra.metrics.TxMetricsCollector;
import org.apache.tephra.persist.TransactionSnapshot;

/**
 * Tephra's {@link TransactionManager}, which issues ids and snapshots and keeps the invalid list.
 *
 * <p>It gets no change sets, runs no threads and writes no log. The host does those jobs, because
 * Tephra's conflict check slows down behind an open transaction and its log can lose commits.
 */
final class Tephra {
  private static final long[] NO_IDS = {};

  private final TransactionManager manager;
  private long lastId;

  /** Starts from a checkpoint, and has Tephra replay the edits that came after it. */
  Tephra(Checkpoint checkpoint, List<Edit> edits) {
    Configuration settings = new Configuration(false);
    settings.setInt(TxConstants.Manager.CFG_TX_CLEANUP_INTERVAL, 0);
    settings.setInt(TxConstants.Manager.CFG_TX_SNAPSHOT_INTERVAL, 0);
    manager =
        new TransactionManager(settings, new ReplayStorage(checkpoint, edits), new NoMetrics());
    manager.startAndWait();
    lastId = manager.getCurrentState().getWritePointer();
  }

  Transaction begin() {
    Transaction started = manager.startShort();
    lastId = started.getTransactionId();
    return started;
  }

  /** Ends a transaction, which must be open. */
  void end(Edit edit) {
    long id = edit.id();
    switch (edit.kind()) {
      case COMMIT -> commit(id);
      case ABORT -> manager.abort(new Transaction(0, id, NO_IDS, NO_IDS, 0));
      case INVALIDATE -> manager.invalidate(id);
      case BEGIN, PIN, UNPIN -> throw new IllegalArgumentException("It ends nothing: " + edit);
    }
  }

  void prune(IdSet ids) {
    manager.truncateInvalidTx(ids.stream().boxed().collect(Collectors.toSet()));
  }

  /** An id above that of every transaction so far, and not above that of any to come. */
  long nextId() {
    return lastId + 1;
  }

  /** How many change sets Tephra would go through at each commit. */
  @VisibleForTesting
  int changeSetsHeld() {
    return manager.getCurrentState().getCommittedChangeSets().size();
  }

  IdSet invalidIds() {
    return IdSet.of(manager.getCurrentState().getInvalid());
  }

  Reply.State state() {
    TransactionSnapshot state = manager.getCurrentState();
    return new Reply.State(
        new Snapshot(state.getReadPointer(), IdSet.of(state.getInProgress().keySet())),
        state.getVisibilityUpperBound());
  }

  Checkpoint checkpoint(LongFunction<String> owners, IdSet pinned) {
    TransactionSnapshot state = manager.getCurrentState();
    List<Edit> open = new ArrayList<>();
    state
        .getInProgress()
        .forEach((id, tx) ->
            open.add(
                new Edit(Edit.Kind.BEGIN, id, tx.getVisibilityUpperBound(), owners.apply(id))));
    return new Checkpoint(
        state.getReadPointer(),
        state.getWritePointer(),
        IdSet.of(state.getInvalid()),
        open,
        pinned);
  }

  private void commit(long id) {
    try {
      manager.commit(id, id);
    } catch (TransactionFailureException e) {
      throw new IllegalStateException("Tephra refused to commit open transaction " + id, e);
    }
  }

  private static final class NoMetrics extends TxMetricsCollector {
    // Only Tephra's metrics thread calls this, and no setting turns that thread off.
    @Override
    public void gauge(String name, int value, String... tags) {
      Thread.currentThread().interrupt();
    }
  }
}
