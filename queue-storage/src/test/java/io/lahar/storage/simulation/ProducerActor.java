package io.lahar.storage.simulation;

import com.google.common.collect.Maps;
import io.lahar.storage.catalog.Layout;
import io.lahar.storage.pack.EventId;
import io.lahar.storage.pack.Metadata;
import io.lahar.storage.pack.Pack;
import io.lahar.storage.pack.PackBuffer;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.storage.pack.StoredPartition;
import io.lahar.tx.internal.client.CellWrite;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hbase.util.Bytes;

/** Enqueues in a few steps, and then commits, rolls back or dies. */
final class ProducerActor implements Actor {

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
    PackBuffer packs = new PackBuffer(World.SMALL_PACK_BYTES);
    // A tenant may flood.
    String user = world.oneIn(6) ? Model.anyValueOf("user", world.random) : null;
    for (int left = 1 + world.random.nextInt(user == null ? 8 : 20); left > 0; left--) {
      StoredEvent event = nextEvent(user);
      World.placementsOf(event, layouts)
          .orElseThrow()
          .forEach(placement -> packs.add(placement, event));
    }
    for (CellWrite cell : packs.drain()) {
      if (world.shortcut == Shortcut.PACK_KEYED_BY_FIRST_COUNTER
          && cell.row().length == StoredPartition.ROW_BYTES) {
        long first =
            new Pack(tx.id(), ByteBuffer.wrap(cell.value())).events().get(0).id().counter();
        Bytes.putLong(cell.row(), cell.row().length - Long.BYTES, first);
      }
      world.events.put(cell.row(), cell.value());
    }
  }

  /** Keys are left out and regions unmapped, wherever no layout minds. */
  private Map<String, String> anyKeysThatFit(String user) {
    while (true) {
      Map<String, String> keys = new TreeMap<>();
      Model.KEYS.stream()
          .filter(key -> !world.oneIn(key.equals("to") ? 2 : 5))
          .forEach(key ->
              keys.put(
                  key,
                  key.equals("user") && user != null ? user : Model.anyValueOf(key, world.random)));
      if (World.placementsOf(
              new StoredEvent(new EventId(tx.id(), 1), metadataOf(0, keys), ByteBuffer.allocate(0)),
              layouts)
          .isPresent()) {
        return keys;
      }
    }
  }

  private static ByteBuffer metadataOf(long dueMillis, Map<String, String> keys) {
    return ByteBuffer.wrap(
        new Metadata(dueMillis, Maps.transformValues(keys, Bytes::toBytes), Map.of(), null, null)
            .encode());
  }

  private StoredEvent nextEvent(String user) {
    Map<String, String> keys = anyKeysThatFit(user);
    Judge.Sent event = world.judge.enqueue(tx.id(), began, keys);
    sent.add(event);
    if (world.hasWaits && world.oneIn(4)) {
      event.dueMillis = tx.beganMillis() + 1 + 200L * world.random.nextInt(5);
    }
    int size = Integer.BYTES + world.random.nextInt(world.oneIn(10) ? 200 : 10);
    return new StoredEvent(
        new EventId(tx.id(), sent.size()),
        metadataOf(event.dueMillis, keys),
        ByteBuffer.allocate(size).putInt(0, event.serial));
  }
}
