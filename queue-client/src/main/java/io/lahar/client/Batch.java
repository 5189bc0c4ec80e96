package io.lahar.client;

import java.util.Iterator;
import java.util.List;

/** Events that were taken together. Those with one key are in order. */
public record Batch<T>(List<Delivery<T>> deliveries) implements Iterable<Delivery<T>> {
  public Batch {
    deliveries = List.copyOf(deliveries);
  }

  public int size() {
    return deliveries.size();
  }

  public boolean isEmpty() {
    return deliveries.isEmpty();
  }

  public List<T> values() {
    return deliveries.stream().map(Delivery::value).toList();
  }

  @Override
  public Iterator<Delivery<T>> iterator() {
    return deliveries.iterator();
  }
}
