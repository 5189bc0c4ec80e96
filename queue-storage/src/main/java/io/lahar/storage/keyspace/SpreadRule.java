package io.lahar.storage.keyspace;

import io.lahar.storage.pack.EventId;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.tx.internal.Encoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Spreads events evenly by their ids. */
public record SpreadRule() implements RoutingRule {
  static final int TAG = 1;

  // Steps of the golden ratio keep any run of a transaction's events evenly spaced.
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  static long hashOf(EventId id) {
    return StableHash.of(id.writer()) + id.counter() * GOLDEN_RATIO;
  }

  @Override
  public Point place(StoredEvent event) {
    return Point.ofHash(hashOf(event.id()));
  }

  @Override
  public @Nullable Point orderKeyOf(StoredEvent event) {
    return null;
  }

  @Override
  public List<String> keys() {
    return List.of();
  }

  @Override
  public void writeTo(Encoder out) {
    out.number(TAG);
  }
}
