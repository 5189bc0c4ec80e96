package io.lahar.tx.internal.protocol;

import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import io.lahar.tx.internal.IdSet;

/** One thing that a client asks of the host. HBase clients repeat calls, so each is idempotent. */
public sealed interface Request {
  void writeTo(Encoder out);

  /** A request that acts on one open transaction, which only its owner may make. */
  sealed interface OnTransaction extends Request {
    long id();
  }

  /** Roughly the encoded size, by which calls are kept under HBase's limit on a cell. */
  default long sizeBytes() {
    return 32;
  }

  static Request readFrom(Decoder in) {
    int tag = in.numberUpTo(Byte.MAX_VALUE);
    return switch (tag) {
      case Begin.TAG -> new Begin(in.number(), in.numberUpTo(Integer.MAX_VALUE), in.flag());
      case Renew.TAG -> new Renew(in.number(), in.numberUpTo(Integer.MAX_VALUE));
      case Commit.TAG -> new Commit(in.number(), IdSet.readFrom(in), IdSet.readFrom(in), in.flag());
      case Abort.TAG -> new Abort(in.number());
      case Invalidate.TAG -> new Invalidate(in.number());
      case GetOutcome.TAG -> new GetOutcome(in.number());
      case GetState.TAG -> new GetState();
      case GetActivity.TAG -> new GetActivity(IdSet.readFrom(in));
      case Pin.TAG -> new Pin(in.number());
      case Unpin.TAG -> new Unpin(IdSet.readFrom(in));
      case GetPrunable.TAG -> new GetPrunable();
      case Prune.TAG -> new Prune(IdSet.readFrom(in));
      default -> throw in.damaged("no request has the tag " + tag);
    };
  }

  /** Starts a transaction. The random token lets the host recognise a repeat. */
  record Begin(long token, int leaseMillis, boolean pinned) implements Request {
    static final int TAG = 1;

    @Override
    public void writeTo(Encoder out) {
      out.number(TAG).number(token).number(leaseMillis).flag(pinned);
    }
  }

  /** Keeps a transaction open for this long from now. */
  record Renew(long id, int leaseMillis) implements OnTransaction {
    static final int TAG = 2;

    @Override
    public void writeTo(Encoder out) {
      out.number(TAG).number(id).number(leaseMillis);
    }
  }

  /**
   * Commits a transaction, unless it conflicts.
   *
   * @param rows a hash of each row that it changed
   * @param topics what to report to those who ask for {@linkplain GetActivity activity}
   */
  record Commit(long id, IdSet rows, IdSet topics, boolean changesCatalog)
      implements OnTransaction {
    static final int TAG = 3;

    @Override
    public void writeTo(Encoder out) {
      rows.writeTo(out.number(TAG).number(id));
      topics.writeTo(out);
      out.flag(changesCatalog);
    }

    @Override
    public long sizeBytes() {
      return 32 + 10L * (rows.size() + topics.size());
    }
  }

  /** Ends a transaction that is sure to have left no cell behind. */
  record Abort(long id) implements OnTransaction {
    static final int TAG = 4;

    @Override
    public void writeTo(Encoder out) {
      out.number(TAG).number(id);
    }
  }

  /** Ends a transaction and puts it on the invalid list, which hides any cell of it. */
  record Invalidate(long id) implements OnTransaction {
    static final int TAG = 5;

    @Override
    public void writeTo(Encoder out) {
      out.number(TAG).number(id);
    }
  }

  /** Asks how a transaction stands. */
  record GetOutcome(long id) implements Request {
    static final int TAG = 6;

    @Override
    public void writeTo(Encoder out) {
      out.number(TAG).number(id);
    }
  }

  /** Asks which transactions have ended, without beginning one. */
  record GetState() implements Request {
    static final int TAG = 7;

    @Override
    public void writeTo(Encoder out) {
      out.number(TAG);
    }
  }

  /**
   * Says that a foreign store joins a transaction, which must not be pruned if it is invalidated.
   */
  record Pin(long id) implements OnTransaction {
    static final int TAG = 9;

    @Override
    public void writeTo(Encoder out) {
      out.number(TAG).number(id);
    }
  }

  /**
   * Says that the foreign stores hold no cell of these invalid transactions, and will take none.
   */
  record Unpin(IdSet ids) implements Request {
    static final int TAG = 10;

    @Override
    public void writeTo(Encoder out) {
      ids.writeTo(out.number(TAG));
    }
  }

  /** Asks for the oldest invalid transactions that are not pinned. */
  record GetPrunable() implements Request {
    static final int TAG = 11;

    @Override
    public void writeTo(Encoder out) {
      out.number(TAG);
    }
  }

  /** Takes ids off the invalid list. Their cells must be gone, and unable to come back. */
  record Prune(IdSet ids) implements Request {
    static final int TAG = 12;

    @Override
    public void writeTo(Encoder out) {
      ids.writeTo(out.number(TAG));
    }
  }

  /** Asks when each topic last had a commit. */
  record GetActivity(IdSet topics) implements Request {
    static final int TAG = 8;

    @Override
    public void writeTo(Encoder out) {
      topics.writeTo(out.number(TAG));
    }

    @Override
    public long sizeBytes() {
      return 32 + 10L * topics.size();
    }
  }
}
