package io.lahar.storage.pack;

import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An event as bytes. Nothing changes the buffers or moves their positions. */
public record StoredEvent(
    EventId id, ByteBuffer metadata, ByteBuffer payload, @Nullable Relay relay) {
  private static final ByteBuffer NO_BYTES = ByteBuffer.allocate(0);

  public StoredEvent(EventId id, ByteBuffer metadata, ByteBuffer payload) {
    this(id, metadata, payload, null);
  }

  /** The id that it was enqueued with, which all its copies share. */
  public EventId origin() {
    return relay == null ? new EventId(id.writer(), id.counter()) : relay.origin();
  }

  /** Whom this copy is for, if it was relayed. */
  public Optional<String> subscriber() {
    return Optional.ofNullable(relay).map(found -> found.subscribers().get(0));
  }

  /** What the event counts for in a batch. */
  public int sizeBytes() {
    return metadata.remaining() + payload.remaining();
  }

  public byte @Nullable [] key(String name) {
    return Metadata.findKey(metadata, name);
  }

  /**
   * The time before which it is not delivered, or zero. It is relayed only once that has passed.
   */
  public long dueMillis() {
    return relay == null ? Metadata.findDueMillis(metadata) : 0;
  }

  /** The copy for one of its places or subscribers. */
  public StoredEvent copy(int number) {
    return new StoredEvent(
        new EventId(id.writer(), id.counter(), number),
        metadata,
        payload,
        relay == null ? null : relay.only(number));
  }

  public StoredEvent relayed(Relay to) {
    return new StoredEvent(id, metadata, payload, to);
  }

  public StoredEvent withId(EventId newId) {
    return new StoredEvent(newId, metadata, payload, relay);
  }

  public StoredEvent withoutPayload() {
    return new StoredEvent(id, metadata, NO_BYTES, relay);
  }

  public StoredEvent idOnly() {
    return new StoredEvent(id, NO_BYTES, NO_BYTES, relay);
  }

  /** How many bytes {@link #writeTo} writes. */
  public int encodedBytes() {
    return Encoder.sizeOf(id.counter())
        + Encoder.sizeOf(copyAndFlag())
        + (relay == null ? 0 : relay.encodedBytes())
        + Encoder.sizeOf(metadata.remaining())
        + Encoder.sizeOf(payload.remaining())
        + sizeBytes();
  }

  /** Writes all but its writer. */
  public void writeTo(Encoder out) {
    out.number(id.counter()).number(copyAndFlag());
    if (relay != null) {
      relay.writeTo(out);
    }
    out.number(metadata.remaining()).raw(metadata);
    out.number(payload.remaining()).raw(payload);
  }

  public static StoredEvent readFrom(long writer, Decoder in) {
    long counter = in.number();
    int copyAndFlag = in.numberUpTo(Integer.MAX_VALUE);
    Relay relay = copyAndFlag % 2 == 0 ? null : Relay.readFrom(in);
    return new StoredEvent(
        new EventId(writer, counter, copyAndFlag / 2), in.view(), in.view(), relay);
  }

  // One byte for both, since nearly every event has neither.
  private long copyAndFlag() {
    return 2L * id.copy() + (relay == null ? 0 : 1);
  }
}
