package io.lahar.storage.simulation;

import com.google.common.collect.Maps;
import io.lahar.storage.catalog.Layout;
import io.lahar.storage.pack.EventId;
import io.lahar.storage.pack.Metadata;
import io.lahar.storage.pack.Pack;
import io.lahar.storage.pack.PackBuffer;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.tx.internal.TransactionIds;
import io.lahar.tx.internal.client.CellWrite;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.hbase.util.Bytes;

/** Enqueues in a few steps, and then commits, rolls back or dies. */
final class ProducerActor implements Actor {
  static final List<String> KEYS = List.of("user", "page");
  private static final int SMALL_PACK_BYTES = 120;

  private final World world;
  private final ModelTransaction tx;
  private final long began;
  private final List<Layout> layouts;
  private final List<Judge.Sent> sent = new ArrayList<>();

  ProducerActor(World world) {
    this.world = world;
    began = world.judge.now();
    tx = world.begin();
    layouts = World.queue(tx).activeLayouts();
  }

  long id() {
    return tx.id();
  }

  @Override
  public boolean step() {
    if (sent.isEmpty() || world.oneIn(3)) {
      write();
      return false;
    }
    if (world.oneIn(8)) {
      world.host.invalidate(tx.id());
    } else if (world.oneIn(8)) {
      world.events.undo(tx.id());
      world.host.end(tx.id());
    } else {
      commit();
    }
    return true;
  }

  void commit() {
    tx.commit();
    world.judge.committed(sent);
  }

  void write() {
    PackBuffer packs = new PackBuffer(SMALL_PACK_BYTES);
    for (int left = 1 + world.random.nextInt(8); left > 0; left--) {
      StoredEvent event = nextEvent();
      layouts.forEach(layout -> packs.add(layout.partitionOf(event), event));
    }
    for (CellWrite cell : packs.drain()) {
      if (world.shortcut == Shortcut.PACK_KEYED_BY_FIRST_COUNTER) {
        long first =
            new Pack(tx.id(), ByteBuffer.wrap(cell.value())).events().get(0).id().counter();
        Bytes.putLong(cell.row(), cell.row().length - Long.BYTES, first);
      }
      world.events.put(cell.row(), cell.value());
    }
  }

  private StoredEvent nextEvent() {
    Map<String, String> keys = new TreeMap<>();
    for (String key : KEYS) {
      boolean required =
          layouts.stream()
              .anyMatch(
                  layout -> layout.partitioning().rule().requiredKey().equals(Optional.of(key)));
      if (required || !world.oneIn(4)) {
        keys.put(key, key + world.random.nextInt(5));
      }
    }
    Judge.Sent event = world.judge.enqueue(began, keys);
    sent.add(event);
    if (world.hasWaits && world.oneIn(4)) {
      event.dueMillis =
          TransactionIds.timeOf(tx.id()).toEpochMilli() + 1 + 200L * world.random.nextInt(5);
    }
    byte[] metadata =
        new Metadata(
                event.dueMillis, Maps.transformValues(keys, Bytes::toBytes), Map.of(), null, null)
            .encode();
    int size = Integer.BYTES + world.random.nextInt(world.oneIn(10) ? 200 : 10);
    return new StoredEvent(
        new EventId(tx.id(), sent.size()),
        ByteBuffer.wrap(metadata),
        ByteBuffer.allocate(size).putInt(0, event.serial));
  }
}
