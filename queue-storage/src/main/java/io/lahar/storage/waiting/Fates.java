package io.lahar.storage.waiting;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Multimaps;
import io.lahar.storage.cursor.Shelf;
import io.lahar.storage.keyspace.Point;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What becomes of one take's events, each named by its place in the take. */
public final class Fates {
  private final WaitingRoom room;
  private final List<Pending> taken;
  private final Map<Integer, Fate> decided = new HashMap<>();
  private final Map<Point, Integer> stoppedAt = new HashMap<>();

  Fates(WaitingRoom room, List<Pending> taken) {
    this.room = room;
    this.taken = taken;
  }

  public boolean isEmpty() {
    return decided.isEmpty();
  }

  public Optional<Fate> of(int place) {
    return Optional.ofNullable(decided.get(place));
  }

  public void decide(int place, Fate fate) {
    decided.put(place, fate);
    Point key = keyStoppedBy(fate);
    if (key != null) {
      stoppedAt.merge(key, place, Math::min);
    }
  }

  /** Whether an earlier event of its key will wait, so that it must too. */
  public boolean isHeldBack(int place) {
    return !stoppedAt.isEmpty()
        && stoppedAt.getOrDefault(room.keyOf(taken.get(place)), place) < place;
  }

  /** Whether the commit is going to finish it. */
  public boolean finishes(int place) {
    return decided.isEmpty() || (!decided.containsKey(place) && !isHeldBack(place));
  }

  void carryOut(int partition, Lines lines, Timers timers) {
    if (decided.isEmpty()) {
      return;
    }
    lines.prefetch(stoppedAt.keySet().stream());
    ListMultimap<Point, Pending> returned =
        MultimapBuilder.linkedHashKeys().arrayListValues().build();
    for (int place = 0; place < taken.size(); place++) {
      Fate fate = decided.get(place);
      Point stopped = fate == null ? null : keyStoppedBy(fate);
      if (fate != null && fate.dies()) {
        new Letters(room).add(new Letter(fate.event(), partition, room.tx.id()));
        if (stopped != null && !isHeldBack(place)) {
          lines.open(stopped).setBlocker(fate.event().event().id());
        }
      } else if (stopped != null || isHeldBack(place)) {
        returned.put(
            requireNonNull(room.keyOf(taken.get(place))),
            fate == null ? taken.get(place) : fate.event());
      } else if (fate != null) {
        timers.add(Shelf.Kind.RETRIES, fate.event());
      }
    }
    Multimaps.asMap(returned).forEach((key, events) -> lines.open(key).putBack(events));
  }

  private @Nullable Point keyStoppedBy(Fate fate) {
    return switch (room.group.retries().laterEvents()) {
      case OVERTAKE -> null;
      case WAIT -> fate.dies() ? null : room.keyOf(fate.event());
      case HOLD -> room.keyOf(fate.event());
    };
  }
}
