package io.lahar.storage.simulation;

import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.Floors;
import io.lahar.storage.catalog.QueueEdit;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.cursor.Progress;
import io.lahar.storage.keyspace.KeyRange;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.tx.internal.Snapshot;
import java.util.List;

/** The transactions that change the catalog, and the flushes that evict. */
final class AdminActors {

  private final World world;
  private int groupsMade;
  private Model lastModel;

  AdminActors(World world) {
    this.world = world;
  }

  Actor createGroup() {
    long began = world.judge.now();
    ModelTransaction tx = world.begin();
    String name = "group" + groupsMade++;
    // Groups that are routed alike share layouts.
    Model model =
        world.oneIn(2) && lastModel != null ? lastModel : world.pick(List.of(Model.values()));
    lastModel = model;
    boolean atEnd = world.oneIn(5);
    Partitioning partitioning = new Reshaper(world).anyOf(model.rule);
    if (world.shortcut == Shortcut.NEW_GROUP_ONLY_READS_FLOOR) {
      return createGroupFromOldFloor(tx, name, model, partitioning, began);
    }
    edit(tx).createGroup(name, partitioning, atEnd);
    return committing(tx, () -> world.judge.created(name, model, began, atEnd));
  }

  Actor dropGroup(String name) {
    ModelTransaction tx = world.begin();
    edit(tx).dropGroup(name);
    return committing(tx, () -> world.judge.dropped(name));
  }

  Actor resize(String name) {
    ModelTransaction tx = world.begin();
    if (world.shortcut == Shortcut.RESIZE_ONLY_READS_OLD_CURSORS) {
      tx.skipConflictsIn(tx.namespace().cursors());
    }
    new Reshaper(world).reshape(tx, name);
    return committing(tx, () -> {});
  }

  Actor tidy() {
    ModelTransaction tx = world.begin();
    new Catalog(tx).tidy(World.queue(tx));
    return committing(tx, () -> {});
  }

  /** Learns the floors now, and evicts by them later. */
  Actor flush() {
    ModelTransaction tx = world.begin();
    QueueState queue = World.queue(tx);
    tx.commit();
    if (world.shortcut == Shortcut.FLOOR_IS_ONE_NUMBER) {
      queue = queue.withFloor(Snapshot.upTo(queue.floor().endedThrough()));
    }
    Floors floors = new Floors(tx.snapshot(), tx.invalid(), List.of(queue));
    return () -> {
      world.events.evict(floors);
      return true;
    };
  }

  // The floor is read in one transaction and the group is added in another, so nothing conflicts.
  private Actor createGroupFromOldFloor(
      ModelTransaction reader, String name, Model model, Partitioning partitioning, long began) {
    Snapshot floor = World.queue(reader).floor();
    reader.commit();
    return () -> {
      ModelTransaction tx = world.begin();
      edit(tx).createGroup(name, partitioning, false);
      List<Progress> start =
          Progress.recut(List.of(Progress.at(KeyRange.ALL, floor)), partitioning);
      new Catalog(tx).saveProgress(World.queue(tx).group(name), start);
      return committing(tx, () -> world.judge.created(name, model, began, false)).step();
    };
  }

  private static QueueEdit edit(ModelTransaction tx) {
    return new QueueEdit(tx, World.queue(tx));
  }

  static Actor committing(ModelTransaction tx, Runnable onCommit) {
    return () -> {
      if (tx.commit()) {
        onCommit.run();
      }
      return true;
    };
  }
}
