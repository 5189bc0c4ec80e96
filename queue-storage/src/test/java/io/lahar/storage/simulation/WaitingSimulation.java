package io.lahar.storage.simulation;

import static io.lahar.storage.simulation.AdminActors.committing;
import static org.assertj.core.api.Assertions.assertThat;

import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueEdit;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.catalog.RetryRule;
import io.lahar.storage.cursor.Progress;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.storage.keyspace.RoutingRule;
import io.lahar.storage.pack.EventId;
import io.lahar.storage.read.Intake;
import io.lahar.storage.read.RangeReader;
import io.lahar.storage.waiting.Fate;
import io.lahar.storage.waiting.Letter;
import io.lahar.storage.waiting.Letters;
import io.lahar.storage.waiting.PartitionTake;
import io.lahar.storage.waiting.Pending;
import io.lahar.storage.waiting.Rewinder;
import io.lahar.storage.waiting.WaitingRoom;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * One random history in which events are delayed, retried, buried and replayed, and their group is
 * resized and rewound.
 */
final class WaitingSimulation {
  private static final int STEPS = 300;
  private static final String GROUP = "group";

  /** A moment to rewind to, by the judge's time and as a transaction id. */
  private record Place(long time, long id) {}

  private final World world;
  private final AdminActors admin;
  private final WaitingJudge judge;
  private final boolean retains;
  private final List<Actor> actors = new ArrayList<>();
  private final List<Place> places = new ArrayList<>();

  WaitingSimulation(long seed) {
    world = new World(seed, Shortcut.NONE);
    world.hasWaits = true;
    admin = new AdminActors(world);
    // Not by the dice, whose first throw is the same for all small seeds.
    retains = seed % 2 == 0;
    RoutingRule rule = world.oneIn(5) ? new RoutingRule.Keyless() : new RoutingRule.Hashed("user");
    RetryRule.LaterEvents later = world.pick(List.of(RetryRule.LaterEvents.values()));
    judge =
        new WaitingJudge(
            world.judge,
            rule.requiredKey().filter(unused -> later != RetryRule.LaterEvents.OVERTAKE));
    edit(edit -> edit.setRetention(retains ? Integer.MAX_VALUE : 0));
    edit(edit -> edit.createGroup(GROUP, new Partitioning(rule, 2), false));
    edit(edit -> edit.setRetries(GROUP, new RetryRule(1, 1, later)));
  }

  /** Returns how many events were finished, or throws a {@link Violation}. */
  int run() {
    int crowd = 1 + world.random.nextInt(5);
    for (int step = 0; step < STEPS || !actors.isEmpty(); step++) {
      if (step < STEPS && actors.size() <= world.random.nextInt(crowd)) {
        actors.add(newActor());
      } else {
        Actor actor = world.pick(actors);
        if (actor.step()) {
          actors.remove(actor);
        }
      }
    }
    drain();
    return judge.checkNothingIsOwed();
  }

  private Actor newActor() {
    int roll = world.random.nextInt(100);
    if (roll < 22) {
      return new ProducerActor(world);
    } else if (roll < 27) {
      return admin.tidy();
    } else if (roll < 31) {
      return admin.flush();
    } else if (roll < 37) {
      return admin.resize(GROUP);
    } else if (roll < 42) {
      return releaseLetters();
    } else if (roll < 45 && retains && !judge.hasDeadLetters()) {
      return rewind();
    }
    return consume(world.pick(world.currentQueue().group(GROUP).partitioning().all()), true);
  }

  private Actor consume(int partition, boolean withFailures) {
    ModelTransaction tx = world.begin();
    QueueState queue = World.queue(tx);
    Group group = queue.group(GROUP);
    WaitingRoom room = new WaitingRoom(tx, group);
    PartitionTake take =
        new PartitionTake(
            room, partition, new Catalog(tx).progress(group, List.of(partition)).get(0));
    RangeReader stream =
        new RangeReader(
            world.events, world.occupancy, queue.layouts(), queue.layoutOf(group), tx.invalid());
    // As in a probe, a take now and then leaves the waiting events alone.
    long dueByMillis = withFailures && world.oneIn(8) ? 0 : room.nowMillis();
    take.fill(
        stream,
        Intake.of(1 + world.random.nextInt(10), 1 + world.random.nextInt(600)),
        dueByMillis);
    List<Runnable> effects = new ArrayList<>();
    for (int place = 0; place < take.taken().size(); place++) {
      effects.add(
          handle(take, place, room.nowMillis(), withFailures, group.retries().laterEvents()));
    }
    take.save();
    return committing(tx, () -> effects.forEach(Runnable::run));
  }

  private Runnable handle(
      PartitionTake take, int place, long nowMillis, boolean mayFail, RetryRule.LaterEvents later) {
    Pending pending = take.taken().get(place);
    int serial = serialOf(pending);
    judge.delivered(serial, nowMillis);
    boolean heldBack = take.isHeldBack(place);
    if (mayFail && world.oneIn(6)) {
      long dueMillis = nowMillis + world.random.nextInt(600);
      take.decide(place, Fate.waits(pending, dueMillis, pending.attempts().plusOne()));
      return () -> judge.retried(serial, dueMillis);
    } else if (mayFail && world.oneIn(20)) {
      take.decide(place, Fate.dies(pending, pending.attempts()));
      return () -> judge.buried(serial, later == RetryRule.LaterEvents.HOLD && !heldBack);
    }
    return heldBack ? () -> {} : () -> judge.finished(serial);
  }

  private Actor releaseLetters() {
    ModelTransaction tx = world.begin();
    QueueState queue = World.queue(tx);
    Letters letters = new Letters(new WaitingRoom(tx, queue.group(GROUP)));
    List<Letter> chosen = letters.after(EventId.START);
    boolean replay = world.oneIn(2);
    letters.remove(queue, chosen, replay);
    return committing(
        tx, () -> chosen.forEach(letter -> judge.released(serialOf(letter.event()), replay)));
  }

  private Actor rewind() {
    long began = world.judge.now();
    ModelTransaction tx = world.begin();
    places.add(new Place(began, tx.id()));
    Place place = world.oneIn(4) ? new Place(0, 1) : world.pick(places);
    new Rewinder(tx, World.queue(tx)).rewind(GROUP, place.id());
    return committing(tx, () -> judge.rewound(began, place.time()));
  }

  private void drain() {
    releaseLetters().step();
    Group group = world.currentQueue().group(GROUP);
    for (int round = 0; !isDrained(group); round++) {
      if (round == 2_000) {
        throw new Violation(Violation.Kind.STALL, "the group never drains");
      }
      group.partitioning().all().forEach(partition -> consume(partition, false).step());
    }
  }

  private boolean isDrained(Group group) {
    ModelTransaction tx = world.begin();
    tx.commit();
    List<Progress> partitions = new Catalog(tx).progress(group);
    QueueState queue = World.queue(tx);
    for (Progress progress : partitions) {
      Intake next = Intake.ofIds(1);
      var unused =
          new RangeReader(
                  world.events,
                  world.occupancy,
                  queue.layouts(),
                  queue.layoutOf(group),
                  tx.invalid())
              .take(progress, tx.snapshot(), next);
      if (!next.events().isEmpty() || !progress.aside().shelves().isEmpty()) {
        return false;
      }
    }
    assertThat(partitions.stream().mapToLong(progress -> progress.aside().retrying()).sum())
        .isZero();
    assertThat(partitions.stream().mapToLong(progress -> progress.aside().delayed()).sum())
        .isZero();
    assertThat(partitions).allMatch(progress -> progress.aside().held().count() == 0);
    return true;
  }

  private void edit(Consumer<QueueEdit> change) {
    ModelTransaction tx = world.begin();
    change.accept(new QueueEdit(tx, World.queue(tx)));
    tx.commit();
  }

  private static int serialOf(Pending pending) {
    return pending.event().payload().getInt(0);
  }
}
