package io.lahar.storage.read;

import io.lahar.storage.cursor.Cursor;
import io.lahar.storage.cursor.Progress;
import io.lahar.storage.cursor.Rota;
import io.lahar.storage.keyspace.KeyRange;
import io.lahar.storage.keyspace.KeySet;
import io.lahar.storage.keyspace.Point;
import io.lahar.storage.keyspace.TenantRule;
import io.lahar.tx.internal.Snapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Lets the tenants of a partition take turns.
 *
 * <p>A tenant that floods the partition keeps a cursor of its own, and the rest go ahead without
 * it. Every second batch is for one of the floods. A flood only ever follows the rest, so leaving
 * it behind costs one more scan of what it skipped, and it joins them again when it has caught up.
 */
public final class Turns {
  private static final int MOST_FLOODS = 16;

  // The score rises while the suspect has over a quarter of the events. Eight in a row convict it.
  private static final int POINTS_PER_EVENT = 3;
  private static final int FLOOD_SCORE = 8 * POINTS_PER_EVENT;
  private static final int MOST_SCORE = 2 * FLOOD_SCORE;

  private Turns() {}

  /** Without floods, this is a plain take. */
  public static Progress take(
      RangeReader stream, Progress from, KeySet points, Snapshot now, Intake intake) {
    List<KeyRange> floods = from.rota().floods();
    Progress progress = from;
    if (!floods.isEmpty()) {
      KeySet rest = points.minus(KeySet.of(floods));
      if (from.rota().floodIsNext()) {
        progress =
            leaderOf(from, rest)
                .map(leader -> stream.follow(from, points.within(floods.get(0)), leader, intake))
                .orElse(from);
      }
      progress = stream.take(progress, rest, now, intake);
    }
    return stream.take(progress, points, now, intake);
  }

  /** Who comes next, after a full batch that had events at the given points. */
  public static Rota next(Progress progress, KeySet points, List<Point> taken) {
    Rota before = progress.rota();
    KeySet rest = points.minus(KeySet.of(before.floods()));
    List<KeyRange> floods = new ArrayList<>(before.floods());
    Collections.rotate(floods, before.floodIsNext() ? -1 : 0);
    Optional<Cursor> leader = leaderOf(progress, rest);
    floods.removeIf(flood ->
        leader.isEmpty()
            || progress.cursorsOf(points.within(flood)).stream()
                .noneMatch(cursor -> cursor.isBehind(leader.get())));

    KeyRange suspect = before.suspect();
    int score = before.score();
    for (Point point : taken) {
      if (!point.equals(Point.FIRST) && rest.contains(point)) {
        suspect = suspect == null || score == 0 ? TenantRule.rangeAround(point) : suspect;
        score =
            suspect.contains(point) ? Math.min(score + POINTS_PER_EVENT, MOST_SCORE) : score - 1;
      }
    }
    if (suspect != null
        && score >= FLOOD_SCORE
        && floods.size() < MOST_FLOODS
        && !progress.cursorsOf(rest.minus(KeySet.of(suspect))).isEmpty()) {
      floods.add(suspect);
      return new Rota(List.copyOf(floods), false, null, 0);
    }
    return new Rota(List.copyOf(floods), !before.floodIsNext(), suspect, score);
  }

  private static Optional<Cursor> leaderOf(Progress progress, KeySet rest) {
    return progress.cursorsOf(rest).stream()
        .reduce((best, next) -> best.isBehind(next) ? next : best);
  }
}
