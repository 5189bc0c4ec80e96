package io.lahar.storage.simulation;

import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.Layout;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.graph.SubscriptionEditor;
import io.lahar.storage.keyspace.Misfit;
import io.lahar.storage.pack.EventId;
import io.lahar.storage.pack.PackBuffer;
import io.lahar.storage.pack.Placement;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.storage.read.Occupancy;
import io.lahar.storage.read.RangeReader;
import io.lahar.storage.waiting.WaitingRoom;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** One simulated queue: its storage, its judge, and the dice. */
final class World {
  static final String QUEUE = "queue";
  static final int SMALL_PACK_BYTES = 200;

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

  /** Gives each user up to three subscribers, and the first so many more. */
  void subscribe(int followersOfFirst) {
    ModelTransaction tx = begin();
    SubscriptionEditor editor = new SubscriptionEditor(tx, queue(tx).id());
    for (int user = 0; user < Model.VALUES; user++) {
      for (int follower = user % 4 + (user == 0 ? followersOfFirst : 0); follower > 0; follower--) {
        editor.set(Integer.toString(user), Integer.toString(follower), true);
        judge.subscribers.put(Integer.toString(user), Integer.toString(follower));
      }
    }
    editor.flush();
    tx.commit();
  }

  RangeReader reader(ModelTransaction tx, QueueState queue, Group group) {
    return new RangeReader(
        events,
        occupancy,
        queue.layouts(),
        queue.layoutOf(group),
        group,
        tx.beganMillis(),
        tx.invalid());
  }

  /** Writes the copies for subscribers of a take that has committed. */
  void relay(ModelTransaction tx, QueueState queue, WaitingRoom room) {
    PackBuffer packs = new PackBuffer(SMALL_PACK_BYTES);
    long counter = 0;
    for (StoredEvent relay : room.relays()) {
      StoredEvent event = relay.withId(new EventId(tx.id(), ++counter));
      placementsOf(event, queue.layoutsForRelaysOf(room.group()))
          .orElseThrow()
          .forEach(placement -> packs.add(placement, event));
    }
    packs.drain().forEach(cell -> events.put(cell.row(), cell.value()));
  }

  /** Nothing, if a layout refuses the event. */
  static Optional<List<Placement>> placementsOf(StoredEvent event, List<Layout> layouts) {
    try {
      return Optional.of(Layout.place(event, layouts));
    } catch (Misfit e) {
      return Optional.empty();
    }
  }

  boolean oneIn(int chances) {
    return random.nextInt(chances) == 0;
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
