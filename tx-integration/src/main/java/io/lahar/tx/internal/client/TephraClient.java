package io.lahar.tx.internal.client;

import static com.google.common.base.Preconditions.checkArgument;

import io.lahar.tx.ConflictException;
import io.lahar.tx.LimitExceededException;
import io.lahar.tx.TransactionExpiredException;
import io.lahar.tx.internal.IdSet;
import io.lahar.tx.internal.InvalidList;
import io.lahar.tx.internal.TransactionIds;
import io.lahar.tx.internal.protocol.Reply;
import io.lahar.tx.internal.protocol.Request;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.stream.Collectors;
import org.apache.tephra.Transaction;
import org.apache.tephra.TransactionConflictException;
import org.apache.tephra.TransactionFailureException;
import org.apache.tephra.TransactionNotInProgressException;
import org.apache.tephra.TransactionSizeException;
import org.apache.tephra.TransactionSystemClient;
import org.apache.tephra.TxConstants;

/**
 * The host behind Tephra's own client interface, for code that is written against it.
 *
 * <p>Tephra's {@code TransactionContext} undoes its writes after any error from a commit. So a
 * commit here waits until the host answers, and the client does not close before that.
 */
final class TephraClient implements TransactionSystemClient {
  private final Cluster cluster;
  private final HostClient host;
  private final LeaseKeeper leases;
  private final Map<Long, IdSet> declaredChanges = new ConcurrentHashMap<>();

  // Those whose stores may be writing. One that fails there may have a write land later.
  private final Set<Long> writing = ConcurrentHashMap.newKeySet();
  private final Lock keepOpen;

  TephraClient(Cluster cluster, HostClient host, LeaseKeeper leases, Lock keepOpen) {
    this.keepOpen = keepOpen;
    this.cluster = cluster;
    this.host = host;
    this.leases = leases;
  }

  static Transaction toTephra(Reply.Begun begun, InvalidList invalid) {
    long[] inProgress = begun.snapshot().inProgress().stream().toArray();
    return new Transaction(
        begun.snapshot().readPointer(),
        begun.id(),
        invalid.ids().stream().toArray(),
        inProgress,
        inProgress.length == 0 ? Transaction.NO_TX_IN_PROGRESS : inProgress[0]);
  }

  @Override
  public Transaction startShort() {
    return start(cluster.settings().maxTransactionTime());
  }

  @Override
  public Transaction startShort(int timeoutSeconds) {
    checkArgument(timeoutSeconds > 0, "The timeout must be positive, not %s.", timeoutSeconds);
    return start(Duration.ofSeconds(timeoutSeconds));
  }

  /** Unlike Tephra's long transactions, this one is checked for conflicts. */
  @Override
  public Transaction startLong() {
    return startShort(TxConstants.Manager.DEFAULT_TX_LONG_TIMEOUT);
  }

  /** Only notes the changes. The host checks them once, at the commit. */
  @Override
  public void canCommitOrThrow(Transaction tx, Collection<byte[]> changes)
      throws TransactionSizeException {
    ChangedRows rows = new ChangedRows();
    try {
      changes.forEach(rows::addForeign);
    } catch (LimitExceededException e) {
      throw new TransactionSizeException(e.getMessage());
    }
    declaredChanges.put(tx.getTransactionId(), rows.hashes());
    writing.add(tx.getTransactionId());
  }

  @Override
  public void commitOrThrow(Transaction tx) throws TransactionFailureException {
    long id = tx.getTransactionId();
    IdSet rows = declaredChanges.getOrDefault(id, IdSet.EMPTY);
    writing.remove(id);
    keepOpen.lock();
    try {
      cluster.checkOpen();
      host.commit(
          new Request.Commit(id, rows, IdSet.EMPTY, false), ChronoUnit.FOREVER.getDuration());
      forget(id);
    } catch (ConflictException e) {
      throw new TransactionConflictException(id, "unknown", "unknown");
    } catch (TransactionExpiredException e) {
      throw new TransactionNotInProgressException(e.getMessage());
    } finally {
      keepOpen.unlock();
    }
  }

  @Override
  public void abort(Transaction tx) {
    long id = tx.getTransactionId();
    Request end = writing.contains(id) ? new Request.Invalidate(id) : new Request.Abort(id);
    forget(id);
    var unused = host.send(end, Reply.Status.class);
  }

  @Override
  public boolean invalidate(long id) {
    forget(id);
    var unused = host.invalidate(id);
    return host.invalid().contains(id);
  }

  @Override
  public int getInvalidSize() {
    var unused = host.send(new Request.GetState(), Reply.State.class);
    return host.invalid().ids().size();
  }

  @Override
  public String status() {
    var unused = host.send(new Request.GetState(), Reply.State.class);
    return TxConstants.STATUS_OK;
  }

  @Deprecated
  @Override
  public boolean canCommit(Transaction tx, Collection<byte[]> changes) {
    throw unsupported("call canCommitOrThrow");
  }

  @Deprecated
  @Override
  public boolean commit(Transaction tx) {
    throw unsupported("call commitOrThrow");
  }

  @Override
  public Transaction checkpoint(Transaction tx) {
    throw unsupported("a transaction has one write pointer, which orders its events");
  }

  @Override
  public InputStream getSnapshotInputStream() {
    throw unsupported("the host keeps its state in its own format");
  }

  @Override
  public void resetState() {
    throw unsupported("it would show the writes of transactions that did not commit");
  }

  /**
   * Says that no foreign store has their cells. Lahar prunes them once its own tables have none.
   */
  @Override
  public boolean truncateInvalidTx(Set<Long> ids) {
    return host.send(new Request.Unpin(IdSet.of(ids)), Reply.Ids.class).ids().size() > 0;
  }

  @Override
  public boolean truncateInvalidTxBefore(long millis) {
    var unused = getInvalidSize();
    long limit = TransactionIds.firstAt(Instant.ofEpochMilli(millis));
    return truncateInvalidTx(
        host.invalid().ids().upTo(limit - 1).stream().boxed().collect(Collectors.toSet()));
  }

  @Override
  public void pruneNow() {
    throw unsupported("the cluster prunes by itself");
  }

  private Transaction start(Duration limit) {
    return toTephra(leases.begin(limit, /* pinned= */ true), host.invalid());
  }

  private void forget(long id) {
    declaredChanges.remove(id);
    writing.remove(id);
    leases.release(id);
  }

  private static UnsupportedOperationException unsupported(String reason) {
    return new UnsupportedOperationException("Lahar does not offer this: " + reason + ".");
  }
}
