package io.lahar.storage.catalog;

import io.lahar.storage.keyspace.Partitioning;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;

/**
 * A named reader of a queue.
 *
 * @param id the id of the transaction that created it, so a new group of the same name differs
 * @param generation the id of the transaction that last set its partitioning
 * @param paused whether a user has paused it
 * @param heldUntil transactions with a smaller id leave its cursors alone, so that a change to all
 *     of them is not starved by busy consumers
 */
public record Group(
    long id,
    String name,
    Partitioning partitioning,
    long generation,
    boolean paused,
    long heldUntil) {
  public static Group create(long transactionId, String name, Partitioning partitioning) {
    return new Group(transactionId, name, partitioning, transactionId, false, 0);
  }

  /** Stands in for a group that does not exist, to read a queue as one would. */
  public static Group imagined(Partitioning partitioning) {
    return create(0, "", partitioning);
  }

  public Group resized(long transactionId, int partitions) {
    Partitioning resized = new Partitioning(partitioning.rule(), partitions);
    return new Group(id, name, resized, transactionId, paused, heldUntil);
  }

  public Group withPaused(boolean newPaused) {
    return new Group(id, name, partitioning, generation, newPaused, heldUntil);
  }

  Group withHold(long until) {
    return new Group(id, name, partitioning, generation, paused, until);
  }

  void writeTo(Encoder out) {
    partitioning.writeTo(out.number(id).text(name));
    out.number(generation).flag(paused).number(heldUntil);
  }

  static Group readFrom(Decoder in) {
    return new Group(
        in.number(), in.text(), Partitioning.readFrom(in), in.number(), in.flag(), in.number());
  }
}
