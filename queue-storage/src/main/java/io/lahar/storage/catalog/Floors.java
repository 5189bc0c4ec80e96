package io.lahar.storage.catalog;

import io.lahar.tx.internal.InvalidList;
import io.lahar.tx.internal.Snapshot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Which packs may be evicted, as one transaction saw the catalog. Floors only rise and invalid
 * transactions stay invalid, so old knowledge keeps too much but never drops too much.
 */
public final class Floors {
  /** Knows nothing, and so keeps everything. */
  public static final Floors UNKNOWN = new Floors(Snapshot.NOTHING, InvalidList.UNKNOWN, List.of());

  private final Snapshot asOf;
  private final InvalidList invalid;
  private final Map<Long, Snapshot> floorByLayout = new HashMap<>();

  /** The queues must be all that the snapshot sees. */
  public Floors(Snapshot asOf, InvalidList invalid, List<QueueState> queues) {
    this.asOf = asOf;
    this.invalid = invalid;
    for (QueueState queue : queues) {
      queue.layouts().forEach(layout -> floorByLayout.put(layout.id(), queue.floor()));
    }
  }

  public boolean mayEvict(long layoutId, long writer) {
    if (invalid.contains(writer)) {
      return true;
    }
    Snapshot floor = floorByLayout.get(layoutId);
    // A layout whose making has ended, and which no queue lists, was retired or dropped.
    return floor == null ? asOf.hasEnded(layoutId) : floor.hasEnded(writer);
  }
}
