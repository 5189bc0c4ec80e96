package io.lahar.tx.internal.protocol;

import io.lahar.tx.Outcome;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import io.lahar.tx.internal.IdSet;
import io.lahar.tx.internal.Snapshot;
import java.util.List;

/** The host's answer to one {@link Request}. */
public sealed interface Reply {
  void writeTo(Encoder out);

  static Reply readFrom(Decoder in) {
    int tag = in.numberUpTo(Byte.MAX_VALUE);
    return switch (tag) {
      case Begun.TAG -> new Begun(in.number(), Snapshot.readFrom(in), in.number());
      case Status.TAG -> new Status(in.oneOf(Outcome.values()));
      case Conflict.TAG -> new Conflict();
      case OverLimit.TAG -> new OverLimit(in.text());
      case State.TAG -> new State(Snapshot.readFrom(in), in.number());
      case Activity.TAG -> new Activity(in.number(), in.list(Decoder::number));
      case Ids.TAG -> new Ids(IdSet.readFrom(in));
      case Denied.TAG -> new Denied(in.text());
      default -> throw in.damaged("no reply has the tag " + tag);
    };
  }

  /** A new transaction. Two with the same catalog version see the same queues and groups. */
  record Begun(long id, Snapshot snapshot, long catalogVersion) implements Reply {
    static final int TAG = 1;

    @Override
    public void writeTo(Encoder out) {
      snapshot.writeTo(out.number(TAG).number(id));
      out.number(catalogVersion);
    }
  }

  /** How a transaction stands, now that the request is done. */
  record Status(Outcome outcome) implements Reply {
    static final int TAG = 2;

    @Override
    @SuppressWarnings("EnumOrdinal") // The protocol's version changes if the order does.
    public void writeTo(Encoder out) {
      out.number(TAG).number(outcome.ordinal());
    }
  }

  /** The transaction can never commit. It stays open, so that its client can undo its writes. */
  record Conflict() implements Reply {
    static final int TAG = 3;

    @Override
    public void writeTo(Encoder out) {
      out.number(TAG);
    }
  }

  /** The request would take too much of the host's memory, and did nothing. */
  record OverLimit(String message) implements Reply {
    static final int TAG = 4;

    @Override
    public void writeTo(Encoder out) {
      out.number(TAG).text(message);
    }
  }

  /** The caller lacks the right, and the request did nothing. */
  record Denied(String message) implements Reply {
    static final int TAG = 8;

    @Override
    public void writeTo(Encoder out) {
      out.number(TAG).text(message);
    }
  }

  /**
   * Which transactions have ended.
   *
   * @param seenByAll every transaction up to this id has ended in the snapshot of every open one
   */
  record State(Snapshot snapshot, long seenByAll) implements Reply {
    static final int TAG = 5;

    @Override
    public void writeTo(Encoder out) {
      snapshot.writeTo(out.number(TAG));
      out.number(seenByAll);
    }
  }

  /** The transactions that were asked for, or that the request changed. */
  record Ids(IdSet ids) implements Reply {
    static final int TAG = 7;

    @Override
    public void writeTo(Encoder out) {
      ids.writeTo(out.number(TAG));
    }
  }

  /**
   * What has been committed lately.
   *
   * @param stamps for each topic in order, an id from which on transactions see all its commits
   */
  record Activity(long catalogVersion, List<Long> stamps) implements Reply {
    static final int TAG = 6;

    @Override
    public void writeTo(Encoder out) {
      out.number(TAG).number(catalogVersion).list(stamps, (stamp, item) -> item.number(stamp));
    }
  }
}
