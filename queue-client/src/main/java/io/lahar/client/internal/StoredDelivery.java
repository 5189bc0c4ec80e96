package io.lahar.client.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lahar.client.Codec;
import io.lahar.client.Delivery;
import io.lahar.storage.pack.Metadata;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.tx.FormatException;
import io.lahar.tx.internal.TransactionIds;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** A delivery that decodes only what is asked for. */
final class StoredDelivery<T> implements Delivery<T> {
  private final StoredEvent event;
  private final int partition;
  private final Codec<T> codec;
  private @Nullable T value;

  StoredDelivery(StoredEvent event, int partition, Codec<T> codec) {
    this.event = event;
    this.partition = partition;
    this.codec = codec;
  }

  @Override
  public String id() {
    return event.id().toString();
  }

  @Override
  public T value() {
    if (value == null) {
      try {
        value = codec.decode(Bytes.getBytes(event.payload()));
      } catch (IOException e) {
        throw new FormatException("Cannot decode event " + id() + ": " + e, e);
      }
    }
    return value;
  }

  @Override
  public ByteBuffer payload() {
    return event.payload().asReadOnlyBuffer();
  }

  @Override
  public Optional<String> key(String name) {
    return keyBytes(name).map(bytes -> new String(bytes, UTF_8));
  }

  @Override
  public Optional<byte[]> keyBytes(String name) {
    return Optional.ofNullable(event.key(name));
  }

  @Override
  public Map<String, String> headers() {
    return metadata().headers();
  }

  @Override
  public Optional<String> type() {
    return Optional.ofNullable(metadata().type());
  }

  @Override
  public Optional<Instant> eventTime() {
    return Optional.ofNullable(metadata().eventTime());
  }

  @Override
  public Instant enqueueTime() {
    return TransactionIds.timeOf(event.id().writer());
  }

  @Override
  public int partition() {
    return partition;
  }

  @Override
  public String toString() {
    return "event " + id() + " in partition " + partition;
  }

  private Metadata metadata() {
    return Metadata.decode(event.metadata());
  }
}
