package io.lahar.storage.simulation;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multimap;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.keyspace.RoutingRule;
import io.lahar.storage.pack.StoredEvent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Checks the promises from what was committed and when. It knows nothing of cursors or layouts. */
final class Judge {
  /** An event that a producer enqueued. Its serial number is its payload. */
  static final class Sent {
    final int serial;
    final long writer;
    final long began;
    final Map<String, String> keys;
    long dueMillis;
    long committed = Long.MAX_VALUE;

    /** When every group had first passed it, from which time on it may be evicted. */
    long released = Long.MAX_VALUE;

    Sent(int serial, long writer, long began, Map<String, String> keys) {
      this.serial = serial;
      this.writer = writer;
      this.began = began;
      this.keys = keys;
    }

    boolean mustPrecede(Sent other) {
      return dueMillis <= other.dueMillis
          && (began == other.began ? serial < other.serial : committed < other.began);
    }
  }

  /** One delivery of an event. */
  record Copy(Sent event, String recipient) {
    @Override
    public String toString() {
      return "event " + event.serial + (recipient.isEmpty() ? "" : " for " + recipient);
    }
  }

  private record Reader(Model model, long began, boolean atEnd, Set<Copy> got) {
    boolean isOwed(Sent event) {
      return (atEnd ? event.committed : event.released) > began;
    }
  }

  /** By object. They do not change. */
  final Multimap<String, String> subscribers = ArrayListMultimap.create();

  private final List<Sent> events = new ArrayList<>();
  private final Map<String, Reader> groups = new HashMap<>();
  private long time;

  long now() {
    return ++time;
  }

  Sent enqueue(long writer, long began, Map<String, String> keys) {
    events.add(new Sent(events.size(), writer, began, keys));
    return Iterables.getLast(events);
  }

  void committed(List<Sent> sent) {
    long now = now();
    sent.forEach(event -> event.committed = now);
  }

  void created(String group, Model model, long began, boolean atEnd) {
    groups.put(group, new Reader(model, began, atEnd, new HashSet<>()));
    noteReleases();
  }

  void dropped(String group) {
    groups.remove(group);
    noteReleases();
  }

  List<Copy> committedCopies(Model model) {
    return events.stream()
        .filter(event -> event.committed != Long.MAX_VALUE)
        .flatMap(event -> copiesOf(event, model))
        .toList();
  }

  Copy copyOf(StoredEvent stored) {
    return new Copy(events.get(stored.payload().getInt(0)), Model.recipientOf(stored));
  }

  /** Even a consumer that goes on to roll back may see only committed events. */
  void seen(List<Copy> copies) {
    for (Copy copy : copies) {
      if (copy.event().committed == Long.MAX_VALUE) {
        throw new Violation(Violation.Kind.UNCOMMITTED, copy.toString());
      }
    }
  }

  void finished(Group group, List<Copy> copies) {
    Reader reader = groups.get(group.name());
    RoutingRule rule = group.partitioning().rule();
    for (Copy copy : copies) {
      if (!reader.got().add(copy)
          || (reader.atEnd() && copy.event().committed < reader.began())
          || isStray(copy, reader.model(), rule)) {
        throw new Violation(Violation.Kind.DOUBLE, copy + " in " + group.name());
      }
      checkOrder(copy, reader.got(), next -> reader.model().streamOf(next, rule));
    }
    noteReleases();
  }

  /** An event with no place that the group knows may come once for each place that it names. */
  boolean isStray(Copy copy, Model model, RoutingRule rule) {
    return copiesOf(copy.event(), model).noneMatch(copy::equals)
        && !(model.hasPlaces() && model.streamOf(copy, rule).isEmpty());
  }

  static void checkOrder(
      Copy copy, Collection<Copy> finished, Function<Copy, Optional<List<String>>> streamOf) {
    Optional<List<String>> stream = streamOf.apply(copy);
    for (Copy earlier : finished) {
      if (stream.isPresent()
          && copy.event().mustPrecede(earlier.event())
          && stream.equals(streamOf.apply(earlier))) {
        throw new Violation(Violation.Kind.DISORDER, copy + " after " + earlier);
      }
    }
  }

  /** Call it when every group has read all there is. */
  void checkNothingIsOwed() {
    groups.forEach((name, reader) -> {
      for (Copy copy : committedCopies(reader.model())) {
        boolean begun =
            reader.model() == Model.GRAPH && reader.got().contains(new Copy(copy.event(), ""));
        if (!reader.got().contains(copy) && (begun || reader.isOwed(copy.event()))) {
          throw new Violation(Violation.Kind.LOSS, copy + " in " + name);
        }
      }
    });
  }

  long finishedCount() {
    return groups.values().stream().mapToLong(reader -> reader.got().size()).sum();
  }

  private Stream<Copy> copiesOf(Sent event, Model model) {
    return model.recipientsOf(event, subscribers).stream()
        .map(recipient -> new Copy(event, recipient));
  }

  private void noteReleases() {
    long now = now();
    for (Sent event : events) {
      if (event.committed < now
          && event.released > now
          && !groups.isEmpty()
          && groups.values().stream().noneMatch(reader -> needs(reader, event))) {
        event.released = now;
      }
    }
  }

  // A subscriber's copy has the payload, and does not need the event.
  private boolean needs(Reader reader, Sent event) {
    return reader.isOwed(event)
        && !copiesOf(event, reader.model())
            .limit(reader.model() == Model.GRAPH ? 1 : 2)
            .allMatch(reader.got()::contains);
  }
}
