package io.lahar.coordinator;

/**
 * How a group is cut into partitions, as the catalog says.
 *
 * @param generation changes with every resize
 */
public record Shape(long generation, int partitions) {}
