package io.lahar.storage.read;

import io.lahar.storage.keyspace.KeySet;
import io.lahar.storage.keyspace.RoutingRule;
import io.lahar.storage.pack.Readership;
import io.lahar.storage.pack.Relay;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.util.List;

/** Picks the deliveries that a routing rule puts at some points, for one group. */
public record KeyFilter(RoutingRule rule, KeySet points, Readership readership) {
  List<StoredEvent> copiesOf(StoredEvent event) {
    Relay relay = event.relay();
    return relay == null || readership.includes(relay) ? rule.copiesOf(event) : List.of();
  }

  boolean accepts(StoredEvent copy) {
    return points.contains(rule.pointOf(copy));
  }

  void writeTo(Encoder out) {
    rule.writeTo(out);
    points.writeTo(out);
    readership.writeTo(out);
  }

  static KeyFilter readFrom(Decoder in) {
    return new KeyFilter(RoutingRule.readFrom(in), KeySet.readFrom(in), Readership.readFrom(in));
  }
}
