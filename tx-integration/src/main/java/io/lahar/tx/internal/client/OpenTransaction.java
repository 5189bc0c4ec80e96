package io.lahar.tx.internal.client;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Stopwatch;
import io.lahar.tx.ConflictException;
import io.lahar.tx.LimitExceededException;
import io.lahar.tx.Outcome;
import io.lahar.tx.TransactionExpiredException;
import io.lahar.tx.TransactionalTable;
import io.lahar.tx.internal.IdSet;
import io.lahar.tx.internal.InvalidList;
import io.lahar.tx.internal.Namespace;
import io.lahar.tx.internal.ReadView;
import io.lahar.tx.internal.Snapshot;
import io.lahar.tx.internal.TransactionIds;
import io.lahar.tx.internal.protocol.Reply;
import io.lahar.tx.internal.protocol.Request;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Query;
import org.apache.tephra.TransactionAware;
import org.jspecify.annotations.Nullable;

/** One transaction, from its begin to its end. For one thread at a time. */
public final class OpenTransaction implements TransactionScope, AutoCloseable {

  private enum Stage {
    OPEN("is open"),
    COMMITTED("has committed"),
    ROLLED_BACK("was rolled back"),
    UNKNOWN("ended with an unknown outcome");

    final String phrase;

    Stage(String phrase) {
      this.phrase = phrase;
    }
  }

  private final Cluster cluster;
  private final HostClient host;
  private final LeaseKeeper leases;
  private final Reply.Begun begun;
  private final Stopwatch age;
  private final InvalidList invalid;
  private final CellWriter writer;
  private final Participants participants = new Participants();
  private final ChangedRows changedRows = new ChangedRows();
  private final Map<TableName, BufferedTable> tables = new HashMap<>();
  private final List<Runnable> beforeCommit = new ArrayList<>();
  private final LongSet topics = new LongOpenHashSet();
  private byte @Nullable [] readView;
  private boolean changesCatalog;
  private Stage stage = Stage.OPEN;
  private @Nullable RuntimeException failure;

  OpenTransaction(
      Cluster cluster, HostClient host, LeaseKeeper leases, Reply.Begun begun, Stopwatch age) {
    this.age = age;
    this.cluster = cluster;
    this.host = host;
    this.leases = leases;
    this.begun = begun;
    invalid = host.invalid();
    writer = new CellWriter(cluster, begun.id());
  }

  @Override
  public long id() {
    return begun.id();
  }

  @Override
  public Namespace namespace() {
    return cluster.namespace();
  }

  @Override
  public Snapshot snapshot() {
    return begun.snapshot();
  }

  public InvalidList invalid() {
    return invalid;
  }

  public long catalogVersion() {
    return begun.catalogVersion();
  }

  /** The cluster's time, or a little later: its age counts from before the host read its clock. */
  public Instant now() {
    return TransactionIds.timeOf(id()).plusMillis(1).plus(age.elapsed());
  }

  public Cluster cluster() {
    return cluster;
  }

  /** Tells the region whose read this is. */
  public void attachReadView(Query read) {
    if (readView == null) {
      readView = ReadView.of(id(), snapshot(), invalid).encode();
    }
    read.setAttribute(ReadView.ATTRIBUTE, readView);
  }

  @Override
  public TransactionalTable table(TableName name) {
    return buffered(name);
  }

  /** Has the listener hear of each later write to the table. If it throws, nothing can commit. */
  public void listen(TableName name, WriteListener listener) {
    buffered(name).setListener(listener);
  }

  private BufferedTable buffered(TableName name) {
    checkOpen();
    return tables.computeIfAbsent(name, unused -> new BufferedTable(this, name));
  }

  public void join(TransactionAware participant) {
    checkOpen();
    if (host.send(new Request.Pin(id()), Reply.Status.class).outcome() != Outcome.OPEN) {
      throw HostClient.expired(id());
    }
    participants.join(participant, TephraClient.toTephra(begun, invalid));
  }

  /** Runs at commit, before the last writes are sent, so that a buffer can add to them. */
  public void beforeCommit(Runnable action) {
    beforeCommit.add(action);
  }

  public void afterCommit(Runnable action) {
    checkOpen();
    participants.addAfterCommit(action);
  }

  /** Adds cells to those that the next {@link #send} or the commit writes. */
  public void stage(TableName table, List<CellWrite> cells) {
    writer.stage(table, cells);
  }

  public void send() {
    failOnError(writer::send);
  }

  @Override
  public void announce(long topic) {
    topics.add(topic);
  }

  @Override
  public void changeCatalog() {
    changesCatalog = true;
  }

  void conflictOn(TableName table, byte[] row) {
    failOnError(() -> changedRows.add(table, row));
  }

  public boolean isOpen() {
    return stage == Stage.OPEN;
  }

  /** Throws unless the transaction can still commit, as far as this client knows. */
  public void checkOpen() {
    checkState(stage == Stage.OPEN, "Transaction %s is finished: it %s.", id(), stage.phrase);
    cluster.checkOpen();
    if (failure != null) {
      throw failure;
    }
  }

  @Override
  public void checkNotExpired() {
    if (host.outcome(id()) != Outcome.OPEN) {
      throw HostClient.expired(id());
    }
  }

  public void commit() {
    try {
      checkOpen();
      beforeCommit.forEach(Runnable::run);
      tables.values().forEach(BufferedTable::stagePending);
      participants.changes().forEach(changedRows::addForeign);
      send();
      participants.persist();
      Request.Commit request =
          new Request.Commit(
              id(), changedRows.hashes(), IdSet.of(topics.longStream()), changesCatalog);
      commitAtHost(request);
    } finally {
      close();
    }
    participants.afterCommit();
  }

  // While the outcome is unknown, nothing may be undone: the transaction may have committed.
  private void commitAtHost(Request.Commit request) {
    stage = Stage.UNKNOWN;
    try {
      host.commit(request, cluster.settings().timeout());
      stage = Stage.COMMITTED;
    } catch (ConflictException | LimitExceededException | TransactionExpiredException e) {
      stage = Stage.OPEN;
      throw e;
    }
  }

  boolean mayHaveCommitted() {
    return stage == Stage.COMMITTED || stage == Stage.UNKNOWN;
  }

  /** Rolls back, unless the transaction has ended. It does not fail. */
  @Override
  public void close() {
    try {
      tables.values().forEach(BufferedTable::closeScanners);
      if (stage == Stage.OPEN) {
        stage = Stage.ROLLED_BACK;
        rollBack();
      }
    } finally {
      leases.release(id());
    }
  }

  // An abort makes the id visible, so it is only for a transaction that surely left no cell.
  private void rollBack() {
    boolean clean = participants.undo() && !cluster.isClosed() && writer.undo();
    host.tryToEnd(id(), clean ? new Request.Abort(id()) : new Request.Invalidate(id()));
  }

  /** Runs a step that must not commit halfway, even if the caller swallows its error. */
  public void failOnError(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException e) {
      failure = e;
      throw e;
    }
  }
}
