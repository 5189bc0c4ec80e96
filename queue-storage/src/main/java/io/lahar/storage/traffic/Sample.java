package io.lahar.storage.traffic;

import com.google.common.base.Ascii;
import io.lahar.storage.keyspace.Point;
import io.lahar.storage.keyspace.RoutingRule;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Some keys, each with the number of events that it stands for. */
public record Sample(long takenAtMillis, List<Key> keys) {
  private static final int VERSION = 1;
  private static final int MOST_LABEL_CHARS = 100;

  /** One key's part of a sample. */
  public record Key(Point point, String label, long events) {}

  /** The events stand for so many in all, which are no fewer. */
  static List<Key> keysOf(RoutingRule rule, List<StoredEvent> events, long total) {
    Map<Key, Long> counts = new LinkedHashMap<>();
    for (int i = 0; i < events.size(); i++) {
      StoredEvent event = events.get(i);
      Key key =
          new Key(
              rule.keyPointOf(event),
              Ascii.truncate(rule.labelOf(event), MOST_LABEL_CHARS, "..."),
              0);
      counts.merge(key, (total + i) / events.size(), Long::sum);
    }
    return counts.entrySet().stream()
        .map(entry -> new Key(entry.getKey().point(), entry.getKey().label(), entry.getValue()))
        .toList();
  }

  public byte[] encode() {
    return Encoder.ofVersion(VERSION)
        .number(takenAtMillis)
        .list(
            keys,
            (key, out) -> {
              key.point().writeTo(out);
              out.text(key.label()).number(key.events());
            })
        .finish();
  }

  public static Sample decode(byte[] bytes) {
    Decoder in = Decoder.ofVersion("sample of traffic", VERSION, bytes);
    return new Sample(
        in.number(), in.list(key -> new Key(Point.readFrom(key), key.text(), key.number())));
  }
}
