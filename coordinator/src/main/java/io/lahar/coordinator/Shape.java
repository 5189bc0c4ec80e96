package io.lahar.coordinator;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a group is cut into partitions, as the catalog says.
 *
 * @param generation changes with every resize
 * @param only the partitions that the worker who asks may hold, unless it may hold any
 */
public record Shape(long generation, int partitions, @Nullable Set<Integer> only) {
  public Shape(long generation, int partitions) {
    this(generation, partitions, null);
  }
}
