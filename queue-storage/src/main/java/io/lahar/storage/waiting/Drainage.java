package io.lahar.storage.waiting;

import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.cursor.Shelf;
import io.lahar.storage.keyspace.KeySet;
import io.lahar.storage.read.Intake;
import io.lahar.storage.read.RangeReader;

/** Tells whether some points of a group have anything left to do. It only reads. */
public final class Drainage {
  private final WaitingRoom room;
  private final RangeReader stream;
  private final KeySet wanted;

  public Drainage(WaitingRoom room, RangeReader stream, KeySet points) {
    this.room = room;
    this.stream = stream;
    wanted = room.group.unpaused(points);
  }

  /**
   * Paused tenants and events that are not due do not count. Any retry in the points' partitions
   * does.
   */
  public boolean isComplete() {
    return new Catalog(room.tx)
        .progress(room.group).stream()
            .filter(progress -> wanted.overlaps(progress.range()))
            .allMatch(progress ->
                progress.aside().shelves().stream().allMatch(this::isIdle)
                    && stream
                        .next(progress, wanted, room.tx.snapshot(), Intake.ofIds(1))
                        .isEmpty());
  }

  private boolean isIdle(Shelf shelf) {
    return switch (shelf.name().kind()) {
      case RETRIES -> false;
      case DELAYS -> shelf.first().dueMillis() > room.tx.beganMillis();
      case PARKED -> shelf.name().parkedBy() == wanted.fingerprint();
    };
  }
}
