package io.lahar.storage.pack;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** An event as bytes. Nothing changes the buffers or moves their positions. */
public record StoredEvent(EventId id, ByteBuffer metadata, ByteBuffer payload) {
  private static final ByteBuffer NO_BYTES = ByteBuffer.allocate(0);

  /** What the event counts for in a batch. */
  public int sizeBytes() {
    return metadata.remaining() + payload.remaining();
  }

  public byte @Nullable [] key(String name) {
    return Metadata.findKey(metadata, name);
  }

  /** The time before which it is not delivered, or zero. */
  public long dueMillis() {
    return Metadata.findDueMillis(metadata);
  }

  public StoredEvent idOnly() {
    return new StoredEvent(id, NO_BYTES, NO_BYTES);
  }
}
