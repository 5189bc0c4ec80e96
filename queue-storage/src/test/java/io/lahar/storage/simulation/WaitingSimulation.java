package io.lahar.storage.simulation;

import static io.lahar.storage.simulation.AdminActors.committing;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Range;
import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.Exclusions;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueEdit;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.catalog.RetryRule;
import io.lahar.storage.cursor.Progress;
import io.lahar.storage.keyspace.KeySet;
import io.lahar.storage.keyspace.TimeRule;
import io.lahar.storage.pack.EventId;
import io.lahar.storage.read.Intake;
import io.lahar.storage.read.RangeReader;
import io.lahar.storage.waiting.Fate;
import io.lahar.storage.waiting.Letter;
import io.lahar.storage.waiting.Letters;
import io.lahar.storage.waiting.PartitionTake;
import io.lahar.storage.waiting.Pending;
import io.lahar.storage.waiting.Rewinder;
import io.lahar.storage.waiting.TenantEdit;
import io.lahar.storage.waiting.WaitingRoom;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * One random history in which events are delayed, retried, buried and replayed. Their group is
 * resized and rewound, and its tenants are paused and purged or its buckets expire.
 */
final class WaitingSimulation {
  private static final int STEPS = 300;
  private static final int MOST_ROUNDS = 20_000;
  private static final String GROUP = "group";

  /** A moment to rewind to, by the judge's time and as a transaction id. */
  private record Place(long time, long id) {}

  private final World world;
  private final Model model;
  private final AdminActors admin;
  private final WaitingJudge judge;
  private final boolean retains;
  private final boolean readsRanges;
  private final List<Actor> actors = new ArrayList<>();
  private final List<Place> places = new ArrayList<>();

  WaitingSimulation(long seed, Model model) {
    this.model = model;
    // Not by the dice, whose first throw is the same for all small seeds.
    retains = seed % 2 == 0;
    readsRanges = seed % 3 == 0 && model.rule instanceof TimeRule;
    world = new World(seed, Shortcut.NONE);
    world.hasWaits = true;
    world.subscribe(model == Model.GRAPH && seed % 15 == 0 ? 260 : 0);
    admin = new AdminActors(world);
    RetryRule.LaterEvents later = world.pick(List.of(RetryRule.LaterEvents.values()));
    judge = new WaitingJudge(world.judge, model);
    edit(edit -> edit.setRetention(retains ? Integer.MAX_VALUE : 0));
    edit(edit -> edit.createGroup(GROUP, new Reshaper(world).anyOf(model.rule), false));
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
    Group group = world.currentQueue().group(GROUP);
    return judge.checkNothingIsOwed(copy -> hasExpired(copy, group));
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
    } else if (roll < 45 && !judge.hasDeadLetters()) {
      return rewind();
    } else if (roll >= 45 && roll < 51 && model == Model.TENANT) {
      return roll < 47 ? purgeTenant() : pauseOrResumeTenant();
    } else if (roll >= 45 && roll < 49 && model.rule instanceof TimeRule) {
      return roll == 45 ? expire() : skipExpired();
    }
    return consume(world.pick(world.currentQueue().group(GROUP).partitioning().all()), true);
  }

  private Actor consume(int partition, boolean withFailures) {
    ModelTransaction tx = world.begin();
    QueueState queue = World.queue(tx);
    Group group = queue.group(GROUP);
    WaitingRoom room = new WaitingRoom(tx, queue.id(), group);
    PartitionTake take =
        new PartitionTake(
            room, partition, new Catalog(tx).progress(group, List.of(partition)).get(0));
    // As in a probe, a take now and then leaves the waiting events alone.
    long dueByMillis = withFailures && world.oneIn(8) ? 0 : tx.beganMillis();
    int hour = world.random.nextInt(Model.VALUES);
    Range<Long> times =
        withFailures && readsRanges && !world.oneIn(4)
            ? Range.closedOpen(
                Model.millisOf(hour), Model.millisOf(hour + 1 + world.random.nextInt(3)))
            : Range.all();
    KeySet points =
        times.hasLowerBound()
            ? TimeRule.between(times.lowerEndpoint(), times.upperEndpoint())
            : KeySet.ALL;
    take.fill(
        world.reader(tx, queue, group),
        points,
        Intake.of(1 + world.random.nextInt(10), 1 + world.random.nextInt(600)),
        dueByMillis);
    List<Runnable> effects = new ArrayList<>();
    for (int place = 0; place < take.taken().size(); place++) {
      Judge.Copy copy = copyOf(take.taken().get(place));
      if (hasExpired(copy, group)
          || group.exclusions().pausedTenants().contains(copy.event().keys.getOrDefault("user", ""))
          || (times.hasLowerBound() && !times.contains(timeOf(copy)))) {
        throw new Violation(Violation.Kind.UNWANTED, copy.toString());
      }
      effects.add(handle(take, place, tx.beganMillis(), withFailures));
    }
    take.save();
    effects.add(() -> world.relay(tx, queue, room));
    return committing(tx, () -> effects.forEach(Runnable::run));
  }

  private Runnable handle(PartitionTake take, int place, long nowMillis, boolean mayFail) {
    Group group = take.room().group();
    Pending pending = take.taken().get(place);
    Judge.Copy copy = copyOf(pending);
    judge.delivered(copy, group.partitioning().rule(), nowMillis);
    boolean heldBack = take.fates().isHeldBack(place);
    if (mayFail && world.oneIn(6)) {
      long dueMillis = nowMillis + world.random.nextInt(600);
      take.fates().decide(place, Fate.waits(pending, dueMillis, pending.attempts().plusOne()));
      return () -> judge.retried(copy, dueMillis);
    } else if (mayFail && world.oneIn(20)) {
      take.fates().decide(place, Fate.dies(pending, pending.attempts()));
      return () ->
          judge.buried(
              copy, group.retries().laterEvents() == RetryRule.LaterEvents.HOLD && !heldBack);
    }
    return heldBack ? () -> {} : () -> judge.finished(copy, next -> streamOf(next, group));
  }

  /** Reading by time range keeps the order only within each range. */
  private Optional<List<String>> streamOf(Judge.Copy copy, Group group) {
    return model
        .streamOf(copy, group.partitioning().rule())
        .filter(unused -> group.retries().laterEvents() != RetryRule.LaterEvents.OVERTAKE)
        .map(stream ->
            readsRanges ? List.of(stream.toString(), copy.event().keys.get("time")) : stream);
  }

  private Actor releaseLetters() {
    ModelTransaction tx = world.begin();
    QueueState queue = World.queue(tx);
    Letters letters = new Letters(new WaitingRoom(tx, queue.id(), queue.group(GROUP)));
    List<Letter> chosen = letters.after(EventId.START);
    boolean replay = world.oneIn(2);
    letters.remove(queue, chosen, replay);
    return committing(
        tx, () -> chosen.forEach(letter -> judge.released(copyOf(letter.event()), replay)));
  }

  private Actor rewind() {
    long began = world.judge.now();
    ModelTransaction tx = world.begin();
    places.add(new Place(began, tx.id()));
    Place place = !retains || world.oneIn(4) ? new Place(0, 1) : world.pick(places);
    new Rewinder(tx, World.queue(tx)).rewind(GROUP, place.id());
    return committing(
        tx, retains ? () -> judge.rewound(began, place.time()) : judge::rewoundToWhatIsKept);
  }

  private Actor purgeTenant() {
    long began = world.judge.now();
    ModelTransaction tx = world.begin();
    QueueState queue = World.queue(tx);
    String tenant = Model.anyValueOf("user", world.random);
    new TenantEdit(tx, queue.id(), queue.group(GROUP), tenant).purge();
    return committing(tx, () -> judge.purged(tenant, began));
  }

  private Actor pauseOrResumeTenant() {
    return exclude(exclusions ->
        exclusions.withPaused(Model.anyValueOf("user", world.random), world.oneIn(2)));
  }

  private Actor expire() {
    return exclude(exclusions ->
        exclusions.withExpiry(0, Model.millisOf(world.random.nextInt(Model.VALUES)), 0));
  }

  private Actor exclude(UnaryOperator<Exclusions> change) {
    ModelTransaction tx = world.begin();
    QueueState queue = World.queue(tx);
    new QueueEdit(tx, queue).setExclusions(GROUP, change.apply(queue.group(GROUP).exclusions()));
    return committing(tx, () -> {});
  }

  private Actor skipExpired() {
    ModelTransaction tx = world.begin();
    QueueState queue = World.queue(tx);
    Group group = queue.group(GROUP);
    Catalog catalog = new Catalog(tx);
    catalog.saveProgress(
        group,
        catalog.progress(group).stream()
            .map(progress ->
                world.reader(tx, queue, group).skip(progress, KeySet.ALL, tx.snapshot()))
            .toList());
    return committing(tx, () -> {});
  }

  private void drain() {
    releaseLetters().step();
    exclude(before -> new Exclusions(Set.of(), before.expiredBeforeMillis(), 0)).step();
    Group group = world.currentQueue().group(GROUP);
    for (int round = 0; !isDrained(group); round++) {
      if (round == MOST_ROUNDS) {
        throw new Violation(Violation.Kind.STALL, "the group never drains");
      }
      group.partitioning().all().forEach(partition -> consume(partition, false).step());
    }
  }

  private boolean isDrained(Group group) {
    ModelTransaction tx = world.begin();
    tx.commit();
    List<Progress> partitions = new Catalog(tx).progress(group);
    RangeReader reader = world.reader(tx, World.queue(tx), group);
    for (Progress progress : partitions) {
      if (!progress.aside().shelves().isEmpty()
          || !reader.next(progress, KeySet.ALL, tx.snapshot(), Intake.ofIds(1)).isEmpty()) {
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

  private Judge.Copy copyOf(Pending pending) {
    return world.judge.copyOf(pending.event());
  }

  private static boolean hasExpired(Judge.Copy copy, Group group) {
    return group.partitioning().rule() instanceof TimeRule rule
        && (timeOf(copy) / rule.bucketMillis() + 1) * rule.bucketMillis()
            <= group.exclusions().expiredBeforeMillis();
  }

  private static long timeOf(Judge.Copy copy) {
    return Long.parseLong(copy.event().keys.get("time"));
  }
}
