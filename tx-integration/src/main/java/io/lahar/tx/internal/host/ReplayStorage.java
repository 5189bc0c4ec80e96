package io.lahar.tx.internal.host;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.tephra.TransactionType;
import org.apache.tephra.persist.NoOpTransactionStateStorage;
import org.apache.tephra.persist.TransactionEdit;
import org.apache.tephra.persist.TransactionLog;
import org.apache.tephra.persist.TransactionLogReader;
import org.apache.tephra.persist.TransactionSnapshot;
import org.apache.tephra.snapshot.SnapshotCodecProvider;
import org.jspecify.annotations.Nullable;

/** Shows the journal to Tephra as a snapshot and a log to recover from. It stores nothing. */
final class ReplayStorage extends NoOpTransactionStateStorage {
  // Leases decide when a transaction expires, so Tephra's own deadline is never read.
  private static final long NO_DEADLINE = Long.MAX_VALUE;

  private final Checkpoint checkpoint;
  private final Deque<Edit> unread;

  ReplayStorage(Checkpoint checkpoint, List<Edit> edits) {
    super(new SnapshotCodecProvider(new Configuration(false)));
    this.checkpoint = checkpoint;
    unread = new ArrayDeque<>(checkpoint.open());
    edits.stream()
        .filter(edit -> edit.kind() == Edit.Kind.BEGIN || edit.kind().ends())
        .forEach(unread::add);
  }

  @Override
  public TransactionSnapshot getLatestSnapshot() {
    List<Long> invalid = checkpoint.invalid().stream().boxed().toList();
    return new TransactionSnapshot(
        0, checkpoint.readPointer(), checkpoint.writePointer(), invalid, new TreeMap<>());
  }

  @Override
  public List<TransactionLog> getLogsSince(long timestamp) {
    return List.of(new Log());
  }

  @Override
  public TransactionLog createLog(long timestamp) {
    return new Log();
  }

  private static TransactionEdit toTephra(Edit edit) {
    long id = edit.id();
    return switch (edit.kind()) {
      case BEGIN ->
          TransactionEdit.createStarted(
              id, edit.visibilityBound(), NO_DEADLINE, TransactionType.SHORT);
      case COMMIT -> TransactionEdit.createCommitted(id, Set.of(), id, false);
      case ABORT -> TransactionEdit.createAborted(id, TransactionType.SHORT, new long[0]);
      case INVALIDATE -> TransactionEdit.createInvalid(id);
      case PIN, UNPIN -> throw new IllegalArgumentException("Tephra has no pins: " + edit);
    };
  }

  private final class Log implements TransactionLog, TransactionLogReader {
    @Override
    public @Nullable TransactionEdit next() {
      return unread.isEmpty() ? null : toTephra(unread.remove());
    }

    @Override
    public @Nullable TransactionEdit next(TransactionEdit reuse) {
      return next();
    }

    @Override
    public TransactionLogReader getReader() {
      return this;
    }

    @Override
    public String getName() {
      return "journal";
    }

    @Override
    public long getTimestamp() {
      return 0;
    }

    @Override
    public void append(TransactionEdit edit) {}

    @Override
    public void append(List<TransactionEdit> edits) {}

    @Override
    public void close() {}
  }
}
