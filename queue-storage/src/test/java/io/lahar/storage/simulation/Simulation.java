package io.lahar.storage.simulation;

import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.keyspace.GraphRule;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** One random history of producers, consumers, resizes and evictions, all overlapping. */
final class Simulation {
  private static final int STEPS = 250;
  private static final int MOST_GROUPS = 3;

  private final World world;
  private final AdminActors admin;
  private final List<Actor> actors = new ArrayList<>();

  Simulation(long seed, Shortcut shortcut) {
    world = new World(seed, shortcut);
    admin = new AdminActors(world);
    world.subscribe(0);
  }

  /** Returns how many deliveries it checked, or throws a {@link Violation}. */
  long run() {
    int crowd = 2 + world.random.nextInt(8);
    for (int step = 0; step < STEPS; step++) {
      if (actors.size() <= world.random.nextInt(crowd)) {
        actors.add(newActor());
      } else if (world.oneIn(25)) {
        settle();
      } else {
        stepAny();
      }
    }
    while (!actors.isEmpty()) {
      stepAny();
    }
    if (world.currentQueue().groups().isEmpty()) {
      admin.createGroup().step();
    }
    checkAnOpenProducerStallsNothing();
    return world.judge.finishedCount();
  }

  private Actor newActor() {
    List<Group> groups = world.currentQueue().groups();
    int roll = world.random.nextInt(100);
    if (roll < 30) {
      return new ProducerActor(world);
    } else if (roll < 38) {
      return admin.tidy();
    } else if (roll < 44) {
      return admin.flush();
    } else if (groups.isEmpty() || (roll < 50 && groups.size() < MOST_GROUPS)) {
      return admin.createGroup();
    }
    Group group = world.pick(groups);
    if (roll < 52) {
      return admin.dropGroup(group.name());
    }
    return roll < 60
        ? admin.resize(group.name())
        : new ConsumerActor(world, group.name(), world.pick(group.partitioning().all()));
  }

  private void stepAny() {
    Actor actor = world.pick(actors);
    if (actor.step()) {
      actors.remove(actor);
    }
  }

  /** Drains every group, raises the floor and evicts, while other transactions stay open. */
  private void settle() {
    // A take can add copies for subscribers to a partition that has been drained.
    for (boolean drained = false; !drained; ) {
      drained = true;
      for (Group group : world.currentQueue().groups()) {
        for (int partition : group.partitioning().all()) {
          while (!new ConsumerActor(world, group.name(), partition).runAlone()) {
            drained &= !(group.partitioning().rule() instanceof GraphRule);
          }
        }
      }
    }
    world.judge.checkNothingIsOwed();
    admin.tidy().step();
    admin.flush().step();
  }

  private void checkAnOpenProducerStallsNothing() {
    ProducerActor slow = new ProducerActor(world);
    slow.write();
    ProducerActor quick = new ProducerActor(world);
    quick.write();
    quick.commit();
    settle();
    if (!world.events.writers().equals(Set.of(slow.id()))) {
      throw new Violation(Violation.Kind.STALL, "packs are left of " + world.events.writers());
    }

    slow.commit();
    settle();
    QueueState queue = world.currentQueue();
    if (!world.events.writers().isEmpty() || !queue.layouts().equals(queue.activeLayouts())) {
      throw new Violation(Violation.Kind.STALL, "not all is retired of " + queue.layouts());
    }
  }
}
