package io.lahar.client.internal.worker;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Sets;
import io.lahar.client.PartitionListener;
import io.lahar.client.internal.CatalogCache;
import io.lahar.coordinator.Holder;
import io.lahar.coordinator.Shape;
import io.lahar.tx.NotFoundException;
import java.util.Set;
import java.util.function.Consumer;

/** Applies the group's assignment to one worker, and tells the worker's owner. */
final class Tenancy implements Holder {
  private final CatalogCache catalog;
  private final Remit remit;
  private final Dispatcher dispatcher;
  private final PartitionListener listener;
  private final Consumer<Throwable> onError;
  private boolean ended;

  Tenancy(
      CatalogCache catalog,
      Remit remit,
      Dispatcher dispatcher,
      PartitionListener listener,
      Consumer<Throwable> onError) {
    this.catalog = catalog;
    this.remit = remit;
    this.dispatcher = dispatcher;
    this.listener = listener;
    this.onError = onError;
  }

  @Override
  public Shape shape() {
    return remit.shapeOf(remit.first().groupIn(remit.first().queueIn(catalog)));
  }

  @Override
  public void onFailure(RuntimeException error) {
    // The scout stops a worker whose group has been dropped, and says so.
    if (!(error instanceof NotFoundException)) {
      onError.accept(error);
    }
  }

  @Override
  public int capacity() {
    return dispatcher.capacity();
  }

  @Override
  public synchronized Set<Integer> hold(long generation, Set<Integer> kept, Set<Integer> leaving) {
    tell(listener::lost, dispatcher.retain(generation, kept, leaving));
    Set<Integer> held = dispatcher.partitions();
    if (!ended) {
      Set<Integer> gained = ImmutableSortedSet.copyOf(Sets.difference(kept, held));
      tell(listener::gained, gained);
      dispatcher.add(gained);
    }
    return Sets.difference(leaving, held);
  }

  /** Drops every partition for good. */
  synchronized void end() {
    ended = true;
    var _ = hold(0, Set.of(), Set.of());
  }

  private void tell(Consumer<Set<Integer>> callback, Set<Integer> partitions) {
    try {
      if (!partitions.isEmpty()) {
        callback.accept(partitions);
      }
    } catch (RuntimeException | Error e) {
      onError.accept(e);
    }
  }
}
