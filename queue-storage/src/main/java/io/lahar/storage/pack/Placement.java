package io.lahar.storage.pack;

import java.util.OptionalLong;

/**
 * Where an event is written.
 *
 * @param bucket its time bucket, in a layout that has those
 */
public record Placement(StoredPartition partition, OptionalLong bucket) {}
