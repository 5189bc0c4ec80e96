package io.lahar.storage.read;

import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.catalog.Topics;
import io.lahar.storage.cursor.Cursor;
import io.lahar.storage.cursor.Progress;
import io.lahar.storage.keyspace.KeySet;
import io.lahar.tx.internal.Snapshot;
import io.lahar.tx.internal.client.TransactionScope;

/**
 * Moves a group's cursors up to the first events that it still wants, so that the floor can pass
 * those that have expired.
 */
public final class Skipper {
  private Skipper() {}

  public static void skipExpired(
      TransactionScope tx, QueueState queue, Group group, RangeReader stream) {
    Catalog catalog = new Catalog(tx);
    catalog.saveProgress(
        group,
        catalog.progress(group).stream()
            .map(progress -> beforeNextEvent(progress, tx.snapshot(), stream))
            .toList());
    tx.announce(Topics.ofCursors(queue.id()));
  }

  private static Progress beforeNextEvent(Progress from, Snapshot now, RangeReader stream) {
    Progress progress = from;
    for (Cursor cursor : from.cursorsOf(KeySet.ALL)) {
      progress = stream.take(progress, from.pointsAt(cursor, KeySet.ALL), now, Intake.ofNothing());
    }
    return progress;
  }
}
