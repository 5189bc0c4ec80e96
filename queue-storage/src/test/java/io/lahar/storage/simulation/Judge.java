package io.lahar.storage.simulation;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Checks the promises from what was committed and when. It knows nothing of cursors or layouts. */
final class Judge {
  /** An event that a producer enqueued. Its serial number is its payload. */
  static final class Sent {
    final int serial;
    final long began;
    final Map<String, String> keys;
    long dueMillis;
    long committed = Long.MAX_VALUE;

    /** When every group had first finished it, from which time on it may be evicted. */
    long released = Long.MAX_VALUE;

    Sent(int serial, long began, Map<String, String> keys) {
      this.serial = serial;
      this.began = began;
      this.keys = keys;
    }

    boolean mustPrecede(Sent other) {
      return dueMillis <= other.dueMillis
          && (began == other.began ? serial < other.serial : committed < other.began);
    }
  }

  private record Reader(Optional<String> key, long began, boolean atEnd, Set<Sent> got) {
    boolean isOwed(Sent event) {
      return !got.contains(event) && (atEnd ? event.committed : event.released) > began;
    }
  }

  private final List<Sent> events = new ArrayList<>();
  private final Map<String, Reader> groups = new HashMap<>();
  private long time;

  long now() {
    return ++time;
  }

  Sent enqueue(long began, Map<String, String> keys) {
    events.add(new Sent(events.size(), began, keys));
    return Iterables.getLast(events);
  }

  void committed(List<Sent> sent) {
    long now = now();
    sent.forEach(event -> event.committed = now);
  }

  void created(String group, Optional<String> key, long began, boolean atEnd) {
    groups.put(group, new Reader(key, began, atEnd, new HashSet<>()));
    noteReleases();
  }

  void dropped(String group) {
    groups.remove(group);
    noteReleases();
  }

  List<Sent> committedEvents() {
    return events.stream().filter(event -> event.committed != Long.MAX_VALUE).toList();
  }

  Sent event(int serial) {
    return events.get(serial);
  }

  /** Even a consumer that goes on to roll back may see only committed events. */
  void seen(List<Integer> serials) {
    for (int serial : serials) {
      if (events.get(serial).committed == Long.MAX_VALUE) {
        throw new Violation(Violation.Kind.UNCOMMITTED, "event " + serial);
      }
    }
  }

  void finished(String group, List<Integer> serials) {
    Reader reader = groups.get(group);
    for (int serial : serials) {
      Sent event = events.get(serial);
      if (!reader.got().add(event) || (reader.atEnd() && event.committed < reader.began())) {
        throw new Violation(Violation.Kind.DOUBLE, "event " + serial + " in " + group);
      }
      Optional<String> key = reader.key().map(event.keys::get);
      for (Sent earlier : reader.got()) {
        if (key.isPresent()
            && key.equals(reader.key().map(earlier.keys::get))
            && event.mustPrecede(earlier)) {
          throw new Violation(
              Violation.Kind.DISORDER, serial + " after " + earlier.serial + " in " + group);
        }
      }
    }
    noteReleases();
  }

  /** Call it when every group has read all there is. */
  void checkNothingIsOwed() {
    groups.forEach((name, reader) -> {
      for (Sent event : events) {
        if (event.committed != Long.MAX_VALUE && reader.isOwed(event)) {
          throw new Violation(Violation.Kind.LOSS, "event " + event.serial + " in " + name);
        }
      }
    });
  }

  long finishedCount() {
    return groups.values().stream().mapToLong(reader -> reader.got().size()).sum();
  }

  private void noteReleases() {
    long now = now();
    for (Sent event : events) {
      if (event.committed < now
          && event.released > now
          && !groups.isEmpty()
          && groups.values().stream().noneMatch(reader -> reader.isOwed(event))) {
        event.released = now;
      }
    }
  }
}
