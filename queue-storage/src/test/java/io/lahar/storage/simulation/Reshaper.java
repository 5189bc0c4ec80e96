package io.lahar.storage.simulation;

import com.google.common.collect.Maps;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueEdit;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.keyspace.GeoRule;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.storage.keyspace.Point;
import io.lahar.storage.keyspace.RegionMap;
import io.lahar.storage.keyspace.RoutingRule;
import io.lahar.storage.keyspace.TenantRule;
import io.lahar.storage.pack.EventId;
import io.lahar.storage.pack.Metadata;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.storage.traffic.Leveller;
import io.lahar.storage.traffic.Load;
import io.lahar.storage.waiting.TenantEdit;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.hbase.util.Bytes;

/** Changes a group's bounds in any of the ways that its routing allows. */
final class Reshaper {
  private final World world;

  Reshaper(World world) {
    this.world = world;
  }

  Partitioning anyOf(RoutingRule rule) {
    return rebound(new Partitioning(rule, 1));
  }

  void reshape(ModelTransaction tx, String name) {
    QueueState queue = World.queue(tx);
    QueueEdit edit = new QueueEdit(tx, queue);
    Partitioning current = queue.group(name).partitioning();
    String value = Model.anyValueOf("user", world.random);
    if (current.rule() instanceof TenantRule rule && world.oneIn(2)) {
      boolean spreads = world.oneIn(3) && !rule.secondKeys().containsKey(value);
      TenantRule changed = spreads ? rule.spreading(value, "page") : rule;
      List<Point> bounds = new ArrayList<>(current.bounds());
      bounds.removeIf(bound -> TenantRule.isolatedBy(bound).equals(Optional.of(value)));
      bounds.addAll(
          TenantRule.boundsIsolating(
              value, changed.secondKeys().containsKey(value) ? 1 + world.random.nextInt(3) : 1));
      Group after = edit.repartition(name, Partitioning.at(changed, bounds));
      if (spreads) {
        new TenantEdit(tx, queue.id(), after, value).splitLine();
      }
    } else if (current.rule().regionMap().filter(map -> map.pointOf(value).isEmpty()).isPresent()) {
      RegionMap larger =
          current
              .rule()
              .regionMap()
              .orElseThrow()
              .with(value, current.rangeOf(world.pick(current.all())), tx.id());
      edit.repartition(
          name, Partitioning.at(((GeoRule) current.rule()).with(larger), current.bounds()));
    } else {
      edit.repartition(name, rebound(current));
    }
  }

  private Partitioning rebound(Partitioning current) {
    int count = 1 + world.random.nextInt(world.oneIn(12) ? 48 : 5);
    if (current.mayBeEven() && world.oneIn(2)) {
      return new Partitioning(current.rule(), count);
    }
    Load load = new Load();
    for (int i = 1; i <= 8; i++) {
      Map<String, byte[]> keys =
          Maps.toMap(Model.KEYS, key -> Bytes.toBytes(Model.anyValueOf(key, world.random)));
      StoredEvent event =
          new StoredEvent(
              new EventId(Long.MAX_VALUE, i),
              ByteBuffer.wrap(new Metadata(0, keys, Map.of(), null, null).encode()),
              ByteBuffer.allocate(0));
      load.add(current.rule(), List.of(event), 1 + world.random.nextInt(9));
    }
    return Leveller.level(current, count, load);
  }
}
