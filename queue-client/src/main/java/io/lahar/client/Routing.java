package io.lahar.client;

import io.lahar.client.internal.Checks;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.storage.keyspace.RoutingRule;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a group spreads events over its partitions. Each partition has one consumer at a time. */
public final class Routing {
  public static final int DEFAULT_PARTITIONS = 16;
  public static final int MAX_PARTITIONS = Partitioning.MAX_COUNT;

  private final Partitioning partitioning;

  private Routing(Partitioning partitioning) {
    this.partitioning = partitioning;
  }

  /**
   * Routes by the hash of a key, so events with equal keys arrive in order. Producers must set the
   * key from then on. Older events that lack it go to partition 0.
   */
  public static Routing hash(String key) {
    return new Routing(
        new Partitioning(new RoutingRule.Hashed(Checks.keyName(key)), DEFAULT_PARTITIONS));
  }

  /** Spreads events evenly, in no order. */
  public static Routing spread() {
    return new Routing(new Partitioning(new RoutingRule.Keyless(), DEFAULT_PARTITIONS));
  }

  /** The same routing over 1 to {@link #MAX_PARTITIONS} partitions. */
  public Routing partitions(int count) {
    return new Routing(new Partitioning(partitioning.rule(), count));
  }

  public int partitions() {
    return partitioning.count();
  }

  public Optional<String> key() {
    return partitioning.rule().requiredKey();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Routing that && partitioning.equals(that.partitioning);
  }

  @Override
  public int hashCode() {
    return partitioning.hashCode();
  }

  @Override
  public String toString() {
    return key().map(name -> "key '" + name + "'").orElse("no key")
        + ", "
        + partitions()
        + (partitions() == 1 ? " partition" : " partitions");
  }
}
