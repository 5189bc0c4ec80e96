package io.lahar.client;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.lahar.tx.RefusedException;
import java.time.Duration;
import java.time.Instant;

/**
 * Changes how one group is routed, and affects no other group. It is thread-safe.
 *
 * <p>Bounds move as in a {@linkplain LaharAdmin#resizeGroup resize}: live, and in key order. A call
 * that is not for the group's model throws {@link RefusedException}.
 */
public interface RoutingAdmin {
  /** The most tenants of a group that can be spread by a second key. */
  int MAX_SPREAD_TENANTS = 1_000;

  /** What {@link #rebalance} would do now. */
  Rebalance planRebalance();

  /**
   * Moves the bounds to even out the load that {@link LaharAdmin#describeGroup} shows. Isolated
   * tenants stay so.
   */
  @CanIgnoreReturnValue
  Rebalance rebalance();

  /**
   * Gives the group the bounds of another routing that places values in the same way, such as that
   * of a co-located group.
   */
  void setBounds(Routing like);

  /** Gives a tenant a partition of its own. The one that it was in becomes three. */
  void isolate(String tenant);

  /**
   * Spreads a tenant over partitions of its own. From then on, and for good, its events are in
   * order only where the second key is equal. Those that lack that key count as equal.
   *
   * @throws MissingKeyException if the tenant's next events all lack the key
   */
  void isolate(String tenant, String secondKey, int partitions);

  /** Has an isolated tenant share a partition again. */
  void rejoin(String tenant);

  /**
   * Lets no new batch have the tenant's events. The queue evicts nothing newer than the first that
   * is left.
   */
  void pause(String tenant);

  /** Returns whether it was paused. */
  @CanIgnoreReturnValue
  boolean resume(String tenant);

  /**
   * How many of the tenant's events the group has yet to reach. It takes longer the larger the
   * backlog is.
   */
  long backlogOf(String tenant);

  /** Discards the tenant's unfinished events, and those that wait too. Its dead letters stay. */
  void purge(String tenant);

  /**
   * Adds a region to the group's map.
   *
   * @param partition one that the group has, or their number for a new one
   */
  void mapRegion(String region, int partition);

  /** How many events the group has yet to reach in the buckets that end by a time. */
  long backlogBefore(Instant time);

  /**
   * Discards the buckets that end by a time, and has producers refused events for them.
   *
   * @return where the oldest bucket that is left starts
   */
  @CanIgnoreReturnValue
  Instant expireBefore(Instant time);

  /**
   * Has each bucket expire so long after it ends, by the cluster's clock. Zero, the default, is
   * never.
   */
  void expireAfter(Duration time);
}
