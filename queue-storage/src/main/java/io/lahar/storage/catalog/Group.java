package io.lahar.storage.catalog;

import io.lahar.storage.keyspace.Partitioning;
import io.lahar.storage.keyspace.StableHash;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * A named reader of a queue.
 *
 * @param id the id of the transaction that created it, so a new group of the same name differs
 * @param generation the id of the transaction that last set its partitioning or its place
 * @param epoch the id of the transaction that created it or last rewound it
 * @param paused whether a user has paused it
 * @param heldUntil transactions with a smaller id leave its cursors alone, so that a change to all
 *     of them is not starved by busy consumers
 */
public record Group(
    long id,
    String name,
    Partitioning partitioning,
    long generation,
    long epoch,
    boolean paused,
    long heldUntil,
    RetryRule retries) {
  public static Group create(long transactionId, String name, Partitioning partitioning) {
    return new Group(
        transactionId,
        name,
        partitioning,
        transactionId,
        transactionId,
        false,
        0,
        RetryRule.DEFAULT);
  }

  /** Stands in for a group that does not exist, to read a queue as one would. */
  public static Group imagined(Partitioning partitioning) {
    return create(0, "", partitioning);
  }

  /** What each of its rows starts with, in any table. */
  public byte[] rowPrefix() {
    return Bytes.add(new byte[] {(byte) StableHash.of(id)}, Bytes.toBytes(id));
  }

  public Group resized(long transactionId, int partitions) {
    Partitioning resized = new Partitioning(partitioning.rule(), partitions);
    return new Group(id, name, resized, transactionId, epoch, paused, heldUntil, retries);
  }

  public Group rewound(long transactionId) {
    return new Group(
        id, name, partitioning, transactionId, transactionId, paused, heldUntil, retries);
  }

  public Group withPaused(boolean newPaused) {
    return new Group(id, name, partitioning, generation, epoch, newPaused, heldUntil, retries);
  }

  public Group withRetries(RetryRule rule) {
    return new Group(id, name, partitioning, generation, epoch, paused, heldUntil, rule);
  }

  Group withHold(long until) {
    return new Group(id, name, partitioning, generation, epoch, paused, until, retries);
  }

  void writeTo(Encoder out) {
    partitioning.writeTo(out.number(id).text(name));
    retries.writeTo(out.number(generation).number(epoch).flag(paused).number(heldUntil));
  }

  static Group readFrom(Decoder in) {
    return new Group(
        in.number(),
        in.text(),
        Partitioning.readFrom(in),
        in.number(),
        in.number(),
        in.flag(),
        in.number(),
        RetryRule.readFrom(in));
  }
}
