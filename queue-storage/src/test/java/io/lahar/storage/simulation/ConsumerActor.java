package io.lahar.storage.simulation;

import com.google.common.collect.Lists;
import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.Layout;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.cursor.Cursor;
import io.lahar.storage.cursor.Progress;
import io.lahar.storage.keyspace.KeySet;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.storage.read.Intake;
import io.lahar.storage.read.RangeReader;
import io.lahar.storage.waiting.PartitionTake;
import io.lahar.storage.waiting.WaitingRoom;
import io.lahar.tx.internal.InvalidList;
import java.util.ArrayList;
import java.util.List;

/**
 * Takes one batch from a partition. Any consumer may take from any partition at any time, which
 * covers every handover, orderly or not.
 */
final class ConsumerActor implements Actor {
  private final World world;
  private final ModelTransaction tx;
  private final QueueState queue;
  private final Group group;
  private final int partition;
  private final WaitingRoom room;
  private List<Judge.Copy> batch;
  private boolean caughtUp;

  ConsumerActor(World world, String groupName, int partition) {
    this.world = world;
    this.partition = partition;
    tx = world.begin();
    queue = World.queue(tx);
    group = queue.group(groupName);
    room = new WaitingRoom(tx, queue.id(), group);
  }

  @Override
  public boolean step() {
    if (batch == null) {
      take();
      return false;
    }
    if (world.oneIn(8)) {
      world.host.end(tx.id());
    } else {
      commit();
    }
    return true;
  }

  /** Takes and commits at once, and returns whether the partition had nothing left. */
  boolean runAlone() {
    take();
    commit();
    return caughtUp && batch.isEmpty();
  }

  private void commit() {
    if (tx.commit() && !batch.isEmpty()) {
      world.judge.finished(group, batch);
      world.relay(tx, queue, room);
    }
  }

  private void take() {
    Catalog catalog = new Catalog(tx);
    Progress before = catalog.progress(group, List.of(partition)).get(0);
    if (world.shortcut == Shortcut.CURSOR_CHANGES_TARGET_EARLY) {
      before = retargeted(before);
    }
    List<StoredEvent> events =
        world.shortcut == Shortcut.READ_TAKES_EVERY_LAYOUTS_COPY
            ? readEachLayout(before)
            : read(before);
    batch = events.stream().map(world.judge::copyOf).toList();
    batch = world.shortcut == Shortcut.BATCH_IN_REVERSE ? Lists.reverse(batch) : batch;
    world.judge.seen(batch);
  }

  private List<StoredEvent> read(Progress from) {
    int maxEvents = 1 + world.random.nextInt(10);
    int maxBytes = 1 + world.random.nextInt(400);
    Intake intake = Intake.of(maxEvents, maxBytes);
    PartitionTake take = new PartitionTake(room, partition, from);
    take.fill(reader(queue.layouts()), KeySet.ALL, intake, tx.beganMillis());
    List<StoredEvent> events = intake.events();
    caughtUp = take.isCaughtUp();
    if (world.shortcut != Shortcut.IDLE_RANGE_KEEPS_ITS_CURSOR || !events.isEmpty()) {
      take.save();
    }
    if (events.size() > maxEvents
        || (events.size() > 1
            && events.stream().mapToInt(StoredEvent::sizeBytes).sum() > maxBytes)) {
      throw new Violation(Violation.Kind.OVERSIZE, events.size() + " events");
    }
    if (events.isEmpty() && !caughtUp) {
      throw new Violation(Violation.Kind.STALL, "an empty batch short of the snapshot");
    }
    return events;
  }

  private List<StoredEvent> readEachLayout(Progress from) {
    List<StoredEvent> events = new ArrayList<>();
    Progress after = from;
    for (Layout layout : queue.layouts()) {
      Intake intake = Intake.of(Integer.MAX_VALUE, Integer.MAX_VALUE);
      after = reader(List.of(layout)).take(from, tx.snapshot(), intake);
      events.addAll(intake.events());
    }
    new Catalog(tx).saveProgress(group, partition, after);
    caughtUp = true;
    return events;
  }

  private RangeReader reader(List<Layout> layouts) {
    InvalidList invalid =
        world.shortcut == Shortcut.STORED_SNAPSHOT_ALONE_DECIDES
            ? InvalidList.UNKNOWN
            : tx.invalid();
    return new RangeReader(
        world.events,
        world.occupancy,
        layouts,
        queue.layoutOf(group),
        group,
        tx.beganMillis(),
        invalid);
  }

  private Progress retargeted(Progress progress) {
    return new Progress(
        progress.spans().stream()
            .map(span ->
                new Progress.Span(
                    span.range(),
                    new Cursor(span.cursor().done(), tx.snapshot(), span.cursor().position())))
            .toList(),
        progress.aside());
  }
}
