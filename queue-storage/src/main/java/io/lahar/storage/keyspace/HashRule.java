package io.lahar.storage.keyspace;

import io.lahar.storage.pack.StoredEvent;
import io.lahar.tx.internal.Encoder;
import java.util.List;

/** Places an event by the hash of one key or several. */
public record HashRule(List<String> keys) implements RoutingRule {
  static final int TAG = 2;

  public HashRule(String key) {
    this(List.of(key));
  }

  @Override
  public Point place(StoredEvent event) throws Misfit {
    if (keys.size() == 1) {
      return Point.ofHash(StableHash.of(Keys.require(event, keys.get(0))));
    }
    Encoder values = new Encoder(64);
    for (String key : keys) {
      values.bytes(Keys.require(event, key));
    }
    return Point.ofHash(StableHash.of(values.finish()));
  }

  @Override
  public boolean isAlike(RoutingRule other) {
    return other instanceof HashRule that && that.keys.size() == keys.size();
  }

  @Override
  public void writeTo(Encoder out) {
    Keys.writeNames(keys, out.number(TAG));
  }
}
