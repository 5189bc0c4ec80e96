package io.lahar.tx.internal.host;

import com.google.common.base.Ticker;
import io.lahar.tx.Outcome;
import io.lahar.tx.TransactionalTable;
import io.lahar.tx.internal.IdSet;
import io.lahar.tx.internal.InvalidList;
import io.lahar.tx.internal.Snapshot;
import io.lahar.tx.internal.protocol.Reply;
import io.lahar.tx.internal.protocol.Request;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The host's state in memory, and what each request does to it. Not thread-safe. */
final class HostState {
  static final int MAX_OPEN_TRANSACTIONS = 50_000;

  private static final int MAX_PRUNED_AT_ONCE = 20_000;

  private final Journal journal;
  private final Tephra tephra;
  private final Outcomes outcomes;
  private final Leases leases;
  private final Pins pins;
  private final ConflictIndex conflicts;
  private final ActivityBoard activity;
  private final List<Edit> unsaved = new ArrayList<>();
  private boolean pruned;
  private long catalogVersion;
  private long invalidVersion;
  private InvalidList invalid = InvalidList.UNKNOWN;

  private HostState(HostRegion region, Journal journal, Journal.Contents contents, Ticker ticker) {
    this.journal = journal;
    tephra = new Tephra(contents.checkpoint(), contents.edits());
    outcomes = new Outcomes(region);
    contents.edits().forEach(outcomes::record);
    leases = new Leases(ticker, contents.owners());
    pins = new Pins(contents.checkpoint().pinned(), contents.edits());
    conflicts = new ConflictIndex(contents.marks().lastRowChange(), ConflictIndex.MAX_ROWS);
    activity = new ActivityBoard(tephra.nextId());
    catalogVersion = contents.marks().catalogVersion();
    invalidVersion = contents.marks().invalidVersion();
    if (contents.marks().equals(Marks.NONE)) {
      outdateEarlierInstallation();
    }
  }

  static HostState load(HostRegion region, Ticker ticker) throws IOException {
    Journal journal = new Journal(region);
    HostState state = new HostState(region, journal, journal.recover(), ticker);
    // This voids a record whose write failed, which a replay of the WAL could bring back.
    state.checkpoint();
    return state;
  }

  Reply apply(Caller caller, Request request) throws IOException {
    if (!caller.isAdministrator() && needsAdministrator(caller, request)) {
      return new Reply.Denied(
          "User '"
              + caller.name()
              + "' needs the right ADMIN on Lahar's transactions table to act on the transactions of others.");
    } else if (request instanceof Request.Begin begin) {
      return begin(caller, begin);
    } else if (request instanceof Request.Commit commit) {
      return commit(commit);
    } else if (request instanceof Request.Renew renew) {
      leases.renew(renew.id(), renew.leaseMillis());
      return status(renew.id());
    } else if (request instanceof Request.Abort abort) {
      return endIfOpen(Edit.Kind.ABORT, abort.id());
    } else if (request instanceof Request.Invalidate invalidate) {
      return endIfOpen(Edit.Kind.INVALIDATE, invalidate.id());
    } else if (request instanceof Request.GetOutcome query) {
      return status(query.id());
    } else if (request instanceof Request.GetActivity query) {
      return new Reply.Activity(catalogVersion, activity.stamps(query.topics()));
    } else if (request instanceof Request.Pin pin) {
      return pin(pin.id());
    } else if (request instanceof Request.Unpin unpin) {
      return unpin(unpin.ids());
    } else if (request instanceof Request.GetPrunable) {
      return new Reply.Ids(prunableOf(invalid().ids()));
    } else if (request instanceof Request.Prune prune) {
      return prune(prunableOf(prune.ids()));
    } else {
      return tephra.state();
    }
  }

  void expireLeases() {
    leases.expired().forEach(id -> end(Edit.Kind.INVALIDATE, id));
  }

  /** Makes everything that was applied durable. */
  void save() throws IOException {
    if (pruned || !unsaved.isEmpty()) {
      journal.append(marks(), unsaved);
      unsaved.clear();
      // Tephra would replay a prune one id at a time, so only a checkpoint records it.
      if (pruned || journal.needsCheckpoint()) {
        checkpoint();
      }
      pruned = false;
    }
  }

  InvalidList invalid() {
    if (invalid.version() != invalidVersion) {
      invalid = new InvalidList(invalidVersion, tephra.invalidIds());
    }
    return invalid;
  }

  // Clients may outlive a restore. What they have cached, and what they have open, must not count.
  private void outdateEarlierInstallation() {
    catalogVersion = tephra.begin().getTransactionId();
    tephra.end(new Edit(Edit.Kind.COMMIT, catalogVersion));
    changeInvalidVersion();
  }

  private boolean needsAdministrator(Caller caller, Request request) {
    return request instanceof Request.OnTransaction on
        ? leases.isOpen(on.id()) && !leases.ownerOf(on.id()).equals(caller.name())
        : request instanceof Request.Prune || request instanceof Request.Unpin;
  }

  private Reply begin(Caller caller, Request.Begin request) {
    Reply.Begun earlier = leases.begunWith(request.token());
    if (earlier != null) {
      return earlier;
    }
    if (leases.count() >= MAX_OPEN_TRANSACTIONS) {
      return new Reply.OverLimit(
          "The cluster has " + MAX_OPEN_TRANSACTIONS + " open transactions, which is the limit.");
    }
    org.apache.tephra.Transaction started = tephra.begin();
    long id = started.getTransactionId();
    unsaved.add(new Edit(Edit.Kind.BEGIN, id, started.getVisibilityUpperBound(), caller.name()));
    Snapshot snapshot = new Snapshot(started.getReadPointer(), IdSet.of(started.getInProgress()));
    Reply.Begun begun = new Reply.Begun(id, snapshot, catalogVersion);
    leases.grant(caller.name(), request, begun);
    if (request.pinned()) {
      log(new Edit(Edit.Kind.PIN, id));
    }
    return begun;
  }

  private Reply commit(Request.Commit request) throws IOException {
    long id = request.id();
    if (!leases.isOpen(id)) {
      return status(id);
    }
    if (request.rows().size() > TransactionalTable.MAX_CHANGED_ROWS) {
      leases.doom(id);
      return new Reply.OverLimit(
          "A transaction may change at most " + TransactionalTable.MAX_CHANGED_ROWS + " rows.");
    }
    if (leases.isDoomed(id) || conflicts.changedSince(id, request.rows())) {
      leases.doom(id);
      return new Reply.Conflict();
    }
    end(Edit.Kind.COMMIT, id);
    conflicts.record(request.rows(), tephra.nextId());
    conflicts.forgetUpTo(leases.oldest());
    activity.record(request.topics(), tephra.nextId());
    if (request.changesCatalog()) {
      catalogVersion = id;
    }
    return new Reply.Status(Outcome.COMMITTED);
  }

  // Tephra would make an invalid transaction visible if it were aborted afterwards.
  private Reply endIfOpen(Edit.Kind how, long id) throws IOException {
    if (leases.isOpen(id)) {
      end(how, id);
    }
    return status(id);
  }

  private void end(Edit.Kind how, long id) {
    Edit edit = new Edit(how, id);
    tephra.end(edit);
    leases.release(id);
    log(edit);
    if (how == Edit.Kind.INVALIDATE) {
      changeInvalidVersion();
    }
  }

  private Reply pin(long id) throws IOException {
    if (leases.isOpen(id)) {
      log(new Edit(Edit.Kind.PIN, id));
    }
    return status(id);
  }

  private Reply unpin(IdSet asked) {
    IdSet ids = IdSet.of(asked.stream().filter(invalid()::contains).filter(pins::contains));
    ids.stream().forEach(id -> log(new Edit(Edit.Kind.UNPIN, id)));
    return new Reply.Ids(ids);
  }

  private IdSet prunableOf(IdSet ids) {
    return IdSet.of(
        ids.stream()
            .filter(invalid()::contains)
            .filter(id -> !pins.contains(id))
            .limit(MAX_PRUNED_AT_ONCE));
  }

  private Reply prune(IdSet ids) {
    tephra.prune(ids);
    changeInvalidVersion();
    pruned = true;
    return new Reply.Ids(ids);
  }

  private void log(Edit edit) {
    outcomes.record(edit);
    pins.record(edit);
    unsaved.add(edit);
  }

  // Following the ids keeps versions growing even where a namespace is made anew.
  private void changeInvalidVersion() {
    invalidVersion = Math.max(invalidVersion + 1, tephra.nextId());
  }

  private Reply status(long id) throws IOException {
    return new Reply.Status(leases.isOpen(id) ? Outcome.OPEN : outcomes.of(id));
  }

  private void checkpoint() throws IOException {
    outcomes.archive(journal.nextSequence());
    journal.checkpoint(marks(), tephra.checkpoint(leases::ownerOf, pins.all()));
  }

  private Marks marks() {
    return new Marks(catalogVersion, invalidVersion, conflicts.lastChange());
  }
}
