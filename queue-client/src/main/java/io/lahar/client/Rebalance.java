package io.lahar.client;

import java.util.List;

/**
 * New bounds for a group, and what they do to its measured load.
 *
 * @param before each partition's share of the load, from 0 to 1
 * @param after the same under the new bounds
 * @param moves whether any bound changes. None does unless the busiest partition gains by it.
 */
public record Rebalance(List<Double> before, List<Double> after, Routing routing, boolean moves) {}
