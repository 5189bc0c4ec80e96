package io.lahar.storage.catalog;

import com.google.common.collect.Collections2;
import io.lahar.storage.keyspace.KeySet;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.storage.keyspace.Point;
import io.lahar.storage.keyspace.TenantRule;
import io.lahar.storage.keyspace.TimeRule;
import io.lahar.storage.pack.Readership;
import io.lahar.storage.pack.Relay;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.util.List;
import java.util.Set;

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
    RetryRule retries,
    Exclusions exclusions,
    List<Readership.Legacy> legacies) {
  public static Group create(long transactionId, String name, Partitioning partitioning) {
    return new Group(
        transactionId,
        name,
        partitioning,
        transactionId,
        transactionId,
        false,
        0,
        RetryRule.DEFAULT,
        Exclusions.NONE,
        List.of());
  }

  /** Stands in for a group that does not exist, to read a queue as one would. */
  public static Group imagined(Partitioning partitioning) {
    return create(0, "", partitioning);
  }

  /** What each of its rows starts with, in any table. */
  public byte[] rowPrefix() {
    return Records.prefixOf(id);
  }

  public Readership readership() {
    return new Readership(new Relay.Audience(id, epoch), legacies);
  }

  /** Those of the points that are not a paused tenant's. */
  public KeySet unpaused(KeySet points) {
    Set<String> tenants = exclusions.pausedTenants();
    return tenants.isEmpty()
        ? points
        : points.minus(KeySet.of(Collections2.transform(tenants, TenantRule::rangeOf)));
  }

  public boolean mayExpire() {
    return exclusions.lifeMillis() > 0 || exclusions.expiredBeforeMillis() > Exclusions.NEVER;
  }

  /** Where the oldest bucket that has not expired starts. */
  public long horizonAt(long nowMillis) {
    return mayExpire() && partitioning.rule() instanceof TimeRule time
        ? time.bucketStartOf(exclusions.horizonAt(nowMillis))
        : Long.MIN_VALUE;
  }

  public boolean hasExpired(StoredEvent event, long nowMillis) {
    Point point = mayExpire() ? partitioning.rule().pointOf(event) : Point.FIRST;
    return !point.equals(Point.FIRST) && TimeRule.millisOf(point) < horizonAt(nowMillis);
  }

  public KeySet expiredAt(long nowMillis) {
    return mayExpire() ? TimeRule.between(Long.MIN_VALUE, horizonAt(nowMillis)) : KeySet.NONE;
  }

  public Group repartitioned(long transactionId, Partitioning changed) {
    return new Group(
        id, name, changed, transactionId, epoch, paused, heldUntil, retries, exclusions, legacies);
  }

  public Group rewound(long transactionId, List<Readership.Legacy> left) {
    return new Group(
        id,
        name,
        partitioning,
        transactionId,
        transactionId,
        paused,
        heldUntil,
        retries,
        exclusions,
        left);
  }

  public Group withPaused(boolean newPaused) {
    return new Group(
        id,
        name,
        partitioning,
        generation,
        epoch,
        newPaused,
        heldUntil,
        retries,
        exclusions,
        legacies);
  }

  public Group withRetries(RetryRule rule) {
    return new Group(
        id, name, partitioning, generation, epoch, paused, heldUntil, rule, exclusions, legacies);
  }

  public Group withExclusions(Exclusions changed) {
    return new Group(
        id, name, partitioning, generation, epoch, paused, heldUntil, retries, changed, legacies);
  }

  Group withHold(long until) {
    return new Group(
        id, name, partitioning, generation, epoch, paused, until, retries, exclusions, legacies);
  }

  void writeTo(Encoder out) {
    partitioning.writeTo(out.number(id).text(name));
    retries.writeTo(out.number(generation).number(epoch).flag(paused).number(heldUntil));
    exclusions.writeTo(out);
    out.list(legacies, Readership.Legacy::writeTo);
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
        RetryRule.readFrom(in),
        Exclusions.readFrom(in),
        in.list(Readership.Legacy::readFrom));
  }
}
