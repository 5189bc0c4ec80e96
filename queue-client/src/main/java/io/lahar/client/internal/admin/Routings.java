package io.lahar.client.internal.admin;

import io.lahar.client.Routing;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.storage.keyspace.RoutingRule;

/** Converts between a routing as users name it and as it is stored. */
final class Routings {
  private Routings() {}

  static Partitioning partitioningOf(Routing routing) {
    RoutingRule rule =
        routing.key().<RoutingRule>map(RoutingRule.Hashed::new).orElseGet(RoutingRule.Keyless::new);
    return new Partitioning(rule, routing.partitions());
  }

  static Routing of(Partitioning partitioning) {
    return partitioning
        .rule()
        .requiredKey()
        .map(Routing::hash)
        .orElseGet(Routing::spread)
        .partitions(partitioning.count());
  }
}
