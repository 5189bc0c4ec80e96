package io.lahar.storage.keyspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lahar.storage.pack.Relay;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.tx.internal.Encoder;
import java.util.List;
import java.util.stream.IntStream;

/** Places an event by the hash of its object, and each relayed copy by that of its subscriber. */
public record GraphRule(String key) implements RoutingRule {
  static final int TAG = 6;

  // What a name receives is ordered apart from what it publishes, so its fan-outs hold none of that
  // up.
  private static final byte[] INBOX = {1};

  public static Point inboxOf(String subscriber) {
    return Point.ofHash(StableHash.of(subscriber.getBytes(UTF_8))).followedBy(INBOX);
  }

  @Override
  public Point place(StoredEvent event) throws Misfit {
    Relay relay = event.relay();
    return relay == null
        ? Point.ofHash(StableHash.of(Keys.requireName(event, key)))
        : inboxOf(relay.subscribers().get(0));
  }

  @Override
  public List<String> keys() {
    return List.of(key);
  }

  @Override
  public String labelOf(StoredEvent event) {
    return event.subscriber().orElseGet(() -> Keys.label(event, keys()));
  }

  @Override
  public boolean makesCopies() {
    return true;
  }

  @Override
  public List<StoredEvent> copiesOf(StoredEvent event) {
    Relay relay = event.relay();
    return relay == null
        ? List.of(event)
        : IntStream.range(0, relay.subscribers().size()).mapToObj(event::copy).toList();
  }

  @Override
  public boolean isAlike(RoutingRule other) {
    return other instanceof GraphRule;
  }

  @Override
  public void writeTo(Encoder out) {
    out.number(TAG).text(key);
  }
}
