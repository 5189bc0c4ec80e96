package io.lahar.storage.simulation;

import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.read.Occupancy;
import java.util.List;
import java.util.Random;

/** One simulated queue: its storage, its judge, and the dice. */
final class World {
  static final String QUEUE = "queue";

  final Random random;
  final Shortcut shortcut;
  final ModelHost host = new ModelHost();
  final ModelEvents events;
  final Occupancy occupancy = new Occupancy();
  final Judge judge = new Judge();

  /** Whether events are delayed, retried and buried. */
  boolean hasWaits;

  private final ModelTransaction.Store store = new ModelTransaction.Store();

  World(long seed, Shortcut shortcut) {
    this.shortcut = shortcut;
    random = new Random(seed);
    events = new ModelEvents(random);
    ModelTransaction tx = begin();
    new Catalog(tx).save(QueueState.create(tx.id(), QUEUE, tx.snapshot()));
    tx.commit();
  }

  ModelTransaction begin() {
    return new ModelTransaction(host, store);
  }

  static QueueState queue(ModelTransaction tx) {
    return new Catalog(tx).queue(QUEUE);
  }

  QueueState currentQueue() {
    ModelTransaction tx = begin();
    tx.commit();
    return queue(tx);
  }

  boolean oneIn(int chances) {
    return random.nextInt(chances) == 0;
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
