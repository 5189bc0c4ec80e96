package io.lahar.client.internal;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Streams;
import io.lahar.client.Batch;
import io.lahar.client.Delivery;
import io.lahar.tx.RefusedException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A batch that knows how far its handler has come. */
public final class TakenBatch<T> implements Batch<T> {
  private final List<TakenEvent<T>> events;

  public TakenBatch(List<TakenEvent<T>> events) {
    this.events = events;
  }

  public TakenBatch<T> without(Predicate<TakenEvent<T>> left) {
    return new TakenBatch<>(events.stream().filter(left.negate()).toList());
  }

  /** All of its events, without handing them out. */
  public List<TakenEvent<T>> events() {
    return events;
  }

  @Override
  public Iterator<Delivery<T>> iterator() {
    Iterator<TakenEvent<T>> all = events.iterator();
    return new AbstractIterator<>() {
      @Override
      protected @Nullable Delivery<T> computeNext() {
        while (all.hasNext()) {
          TakenEvent<T> event = all.next();
          if (!event.isHeldBack()) {
            event.onHandedOut();

            return event;
          }
        }
        return endOfData();
      }
    };
  }

  @Override
  public int size() {
    return (int) events.stream().filter(event -> !event.isHeldBack()).count();
  }

  /**
   * The event that a handler which has just thrown was likely at. The last one says little: the
   * handler may have been through them all.
   */
  public Optional<TakenEvent<T>> suspect() {
    return events.stream()
        .filter(TakenEvent::isUndecodable)
        .findFirst()
        .or(() ->
            Streams.findLast(events.stream().filter(TakenEvent::wasHandedOut))
                .filter(event -> !event.equals(events.getLast())));
  }

  /** Throws if a commit would break the order of a key. */
  public void checkOrder() {
    for (TakenEvent<T> event : events) {
      if (event.isOutOfOrder()) {
        throw new MarkedTooLate(event);
      }
    }
  }

  /** An event was marked after a later one of its key had been handed out. */
  public static final class MarkedTooLate extends RefusedException {
    private final transient TakenEvent<?> event;

    private MarkedTooLate(TakenEvent<?> event) {
      super(
          "Event "
              + event.id()
              + " was handed out, but has to wait behind an earlier event of its key that is marked. Mark events as you iterate over the batch, or mark this one too. Nothing was committed.");
      this.event = event;
    }

    /** The first that was handed out of order. */
    public TakenEvent<?> event() {
      return event;
    }
  }
}
