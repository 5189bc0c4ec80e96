package io.lahar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Utf8;
import io.lahar.client.DeadLetter;
import io.lahar.client.ReceivedEvent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.util.Bytes;

/** How events and dead letters are shown. */
final class EventListings {
  private EventListings() {}

  /** A payload that is not UTF-8 is in {@code payloadBase64} instead. */
  static ObjectNode json(ReceivedEvent<byte[]> event) {
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("id", event.id())
            .put("enqueued", event.enqueueTime().toString())
            .put("type", event.type().orElse(null))
            .put("eventTime", event.eventTime().map(Instant::toString).orElse(null));
    event.place().ifPresent(place -> json.put("place", place));
    event.subscriber().ifPresent(subscriber -> json.put("subscriber", subscriber));
    ObjectNode keys = json.putObject("keys");
    event.keys().forEach((name, key) -> keys.put(name, shown(key)));
    event.headers().forEach(json.putObject("headers")::put);
    return Utf8.isWellFormed(event.value())
        ? json.put("payload", new String(event.value(), UTF_8))
        : json.put("payloadBase64", event.value());
  }

  static ObjectNode json(DeadLetter<byte[]> letter, GroupArgument origin) {
    return json(letter.event())
        .put("id", letter.id())
        .put("eventId", letter.event().id())
        .put("queue", origin.queue.name)
        .put("group", origin.name)
        .put("partition", letter.partition())
        .put("attempts", letter.attempts())
        .put("died", letter.died().toString())
        .put("error", letter.error());
  }

  static List<String> text(DeadLetter<byte[]> letter, GroupArgument origin) {
    ReceivedEvent<byte[]> event = letter.event();
    List<String> lines = new ArrayList<>();
    lines.add("Dead letter " + letter.id() + " of " + origin + ", partition " + letter.partition());
    lines.add(
        "Enqueued "
            + event.enqueueTime()
            + ", died "
            + letter.died()
            + " after "
            + Console.count(letter.attempts(), "attempt"));
    event.keys().forEach((name, key) -> lines.add("Key " + name + ": " + shown(key)));
    event.headers().forEach((name, text) -> lines.add("Header " + name + ": " + text));
    event.place().ifPresent(place -> lines.add("Place: " + place));
    event.subscriber().ifPresent(subscriber -> lines.add("Subscriber: " + subscriber));
    event.type().ifPresent(type -> lines.add("Type: " + type));
    ("Error: " + letter.error()).replace("\t", "    ").lines().forEach(lines::add);
    lines.add("Payload: " + shown(event.value()));
    return lines;
  }

  /** Bytes that are not UTF-8 are written as HBase's shell writes them. */
  static String shown(byte[] bytes) {
    return Utf8.isWellFormed(bytes) ? new String(bytes, UTF_8) : Bytes.toStringBinary(bytes);
  }
}
