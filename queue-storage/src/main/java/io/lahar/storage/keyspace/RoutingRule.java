package io.lahar.storage.keyspace;

import io.lahar.storage.pack.StoredEvent;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.util.Optional;

/** Maps an event to a point. It depends on the event alone, so every reader and writer agrees. */
public sealed interface RoutingRule {
  Point pointOf(StoredEvent event);

  /** The key that producers must give every event, if any. */
  Optional<String> requiredKey();

  void writeTo(Encoder out);

  static RoutingRule readFrom(Decoder in) {
    int tag = in.numberUpTo(Byte.MAX_VALUE);
    return switch (tag) {
      case Keyless.TAG -> new Keyless();
      case Hashed.TAG -> new Hashed(in.text());
      default -> throw in.damaged("no routing has the tag " + tag);
    };
  }

  /** Spreads events evenly by their ids. */
  record Keyless() implements RoutingRule {
    static final int TAG = 1;

    // Steps of the golden ratio keep any run of a transaction's events evenly spaced.
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    @Override
    public Point pointOf(StoredEvent event) {
      return Point.ofHash(StableHash.of(event.id().writer()) + event.id().counter() * GOLDEN_RATIO);
    }

    @Override
    public Optional<String> requiredKey() {
      return Optional.empty();
    }

    @Override
    public void writeTo(Encoder out) {
      out.number(TAG);
    }
  }

  /** Places an event by the hash of one of its keys. */
  record Hashed(String key) implements RoutingRule {
    static final int TAG = 2;

    @Override
    public Point pointOf(StoredEvent event) {
      byte[] value = event.key(key);
      return value == null ? Point.FIRST : Point.ofHash(StableHash.of(value));
    }

    @Override
    public Optional<String> requiredKey() {
      return Optional.of(key);
    }

    @Override
    public void writeTo(Encoder out) {
      out.number(TAG).text(key);
    }
  }
}
