package io.lahar.storage.cursor;

import static com.google.common.base.Preconditions.checkState;

import io.lahar.storage.pack.EventId;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import io.lahar.tx.internal.IdSet;
import io.lahar.tx.internal.Snapshot;
import java.util.Objects;

/**
 * A group's progress in one range of its key space.
 *
 * <p>The events of every transaction that has ended in {@code done} are finished. The cursor's
 * <em>window</em> is the transactions that have ended in {@code target} but not in {@code done}; of
 * their events, those up to {@code position} are finished too. With an empty window the cursor is
 * at rest.
 */
public record Cursor(Snapshot done, Snapshot target, EventId position) {
  /** What {@link #nextWriter} returns at the end of the window. */
  public static final long NO_WRITER = Long.MAX_VALUE;

  public static Cursor at(Snapshot done) {
    return new Cursor(done, done, EventId.START);
  }

  public boolean isAtRest() {
    return done.equals(target);
  }

  /**
   * A new target could hold a slow writer before the position, so only a resting cursor takes one.
   */
  public Cursor towards(Snapshot newTarget) {
    checkState(isAtRest(), "The cursor has not reached its target.");
    return new Cursor(done, newTarget, EventId.START);
  }

  public Cursor after(EventId id) {
    return new Cursor(done, target, id);
  }

  public Cursor arrived() {
    return at(target);
  }

  public boolean sharesWindowWith(Cursor other) {
    return done.equals(other.done) && target.equals(other.target);
  }

  /** Whether reading on would bring it to the other. */
  public boolean isBehind(Cursor other) {
    return sharesWindowWith(other)
        ? other.position.isAfter(position)
        : other.done.union(target).equals(other.done);
  }

  public boolean inWindow(long writer) {
    return target.hasEnded(writer) && !done.hasEnded(writer);
  }

  /** The least id in the window from the given one on, or {@link #NO_WRITER}. */
  public long nextWriter(long from) {
    IdSet slow = done.inProgress();
    for (int i = slow.countBelow(from); i < slow.size(); i++) {
      if (target.hasEnded(slow.get(i))) {
        return slow.get(i);
      }
    }
    long next = Math.max(from, done.readPointer() + 1);
    return next <= target.readPointer() ? next : NO_WRITER;
  }

  /** The least id whose events may be unfinished, or {@link #NO_WRITER}. */
  public long firstWriter() {
    return nextWriter(position.writer());
  }

  /** The transactions whose events are all finished. It grows while a long window is read. */
  public Snapshot finished() {
    return done.union(target.intersect(Snapshot.upTo(position.writer() - 1)));
  }

  public void writeTo(Encoder out) {
    done.writeTo(out);
    out.optional(isAtRest() ? null : target, Snapshot::writeTo);
    position.writeTo(out);
  }

  public static Cursor readFrom(Decoder in) {
    Snapshot done = Snapshot.readFrom(in);
    Snapshot target = Objects.requireNonNullElse(in.optional(Snapshot::readFrom), done);
    return new Cursor(done, target, EventId.readFrom(in));
  }
}
