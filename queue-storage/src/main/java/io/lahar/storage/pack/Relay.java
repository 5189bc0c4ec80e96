package io.lahar.storage.pack;

import com.google.common.base.Utf8;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.util.List;

/**
 * Marks an event that one group has passed on to some of its object's subscribers.
 *
 * @param origin the id that it was enqueued with
 */
public record Relay(Audience audience, EventId origin, List<String> subscribers) {
  /**
   * The only reader that may see it. A rewind starts a new epoch, in which events are relayed anew.
   */
  public record Audience(long groupId, long epoch) {
    public void writeTo(Encoder out) {
      out.number(groupId).number(epoch);
    }

    public static Audience readFrom(Decoder in) {
      return new Audience(in.number(), in.number());
    }
  }

  Relay only(int subscriber) {
    return new Relay(audience, origin, List.of(subscribers.get(subscriber)));
  }

  int encodedBytes() {
    int bytes =
        Encoder.sizeOf(audience.groupId())
            + Encoder.sizeOf(audience.epoch())
            + Encoder.sizeOf(origin.writer())
            + Encoder.sizeOf(origin.counter())
            + Encoder.sizeOf(subscribers.size());
    for (String subscriber : subscribers) {
      int length = Utf8.encodedLength(subscriber);
      bytes += Encoder.sizeOf(length) + length;
    }
    return bytes;
  }

  void writeTo(Encoder out) {
    audience.writeTo(out);
    out.number(origin.writer())
        .number(origin.counter())
        .list(subscribers, (name, item) -> item.text(name));
  }

  static Relay readFrom(Decoder in) {
    Relay relay =
        new Relay(
            Audience.readFrom(in), new EventId(in.number(), in.number()), in.list(Decoder::text));
    if (relay.subscribers.isEmpty()) {
      throw in.damaged("an event is relayed to nobody");
    }
    return relay;
  }
}
