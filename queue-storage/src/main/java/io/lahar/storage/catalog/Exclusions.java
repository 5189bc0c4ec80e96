package io.lahar.storage.catalog;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Sets;
import io.lahar.storage.keyspace.EventTimes;
import io.lahar.tx.LimitExceededException;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.util.Set;

/**
 * The events that a group does not take: for now, or for good.
 *
 * @param expiredBeforeMillis the buckets that end by this time have expired
 * @param lifeMillis how long after its end a bucket expires by itself, or zero for never
 */
public record Exclusions(Set<String> pausedTenants, long expiredBeforeMillis, long lifeMillis) {
  public static final long NEVER = EventTimes.FIRST.toEpochMilli();
  public static final Exclusions NONE = new Exclusions(Set.of(), NEVER, 0);
  public static final int MAX_PAUSED_TENANTS = 1_000;

  public Exclusions {
    pausedTenants = ImmutableSortedSet.copyOf(pausedTenants);
  }

  public Exclusions withPaused(String tenant, boolean paused) {
    Set<String> tenants =
        paused
            ? Sets.union(pausedTenants, Set.of(tenant))
            : Sets.difference(pausedTenants, Set.of(tenant));
    if (tenants.size() > MAX_PAUSED_TENANTS) {
      throw new LimitExceededException(
          "A group may have at most " + MAX_PAUSED_TENANTS + " paused tenants.");
    }
    return new Exclusions(tenants, expiredBeforeMillis, lifeMillis);
  }

  /** What has expired by now stays so. */
  public Exclusions withExpiry(long nowMillis, long beforeMillis, long newLifeMillis) {
    return new Exclusions(
        pausedTenants, Math.max(horizonAt(nowMillis), beforeMillis), newLifeMillis);
  }

  long horizonAt(long nowMillis) {
    return lifeMillis == 0
        ? expiredBeforeMillis
        : Math.max(expiredBeforeMillis, nowMillis - lifeMillis);
  }

  void writeTo(Encoder out) {
    out.list(pausedTenants, (tenant, item) -> item.text(tenant))
        .number(expiredBeforeMillis - NEVER)
        .number(lifeMillis);
  }

  static Exclusions readFrom(Decoder in) {
    return new Exclusions(Set.copyOf(in.list(Decoder::text)), in.number() + NEVER, in.number());
  }
}
