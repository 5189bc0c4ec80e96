package io.lahar.client;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import java.util.Iterator;
import java.util.List;

/** Events that were taken together. Those with one key are in order. */
public interface Batch<T> extends Iterable<Delivery<T>> {
  /** A batch of some deliveries, as for passing a part of one on. */
  static <T> Batch<T> of(List<Delivery<T>> deliveries) {
    return List.copyOf(deliveries)::iterator;
  }

  /** Leaves out the events that have to wait behind a {@linkplain Delivery marked} one. */
  @Override
  Iterator<Delivery<T>> iterator();

  default List<Delivery<T>> deliveries() {
    return ImmutableList.copyOf(this);
  }

  default List<T> values() {
    return Streams.stream(this).map(Delivery::value).toList();
  }

  default int size() {
    return Iterables.size(this);
  }

  default boolean isEmpty() {
    return size() == 0;
  }
}
