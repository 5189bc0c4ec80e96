package io.lahar.storage.read;

import io.lahar.storage.keyspace.KeyRange;
import io.lahar.storage.keyspace.RoutingRule;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;

/** Picks the events that a routing rule puts in a range. */
public record KeyFilter(RoutingRule rule, KeyRange range) {
  boolean accepts(StoredEvent event) {
    return range.contains(rule.pointOf(event));
  }

  void writeTo(Encoder out) {
    rule.writeTo(out);
    range.writeTo(out);
  }

  static KeyFilter readFrom(Decoder in) {
    return new KeyFilter(RoutingRule.readFrom(in), KeyRange.readFrom(in));
  }
}
