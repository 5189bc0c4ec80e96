package io.lahar.client.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lahar.client.Codec;
import io.lahar.client.ReceivedEvent;
import io.lahar.storage.keyspace.GeoRule;
import io.lahar.storage.keyspace.RoutingRule;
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

/** An event that decodes only what is asked for. */
public class StoredView<T> implements ReceivedEvent<T> {
  private final StoredEvent event;
  private final RoutingRule rule;
  private final Codec<? extends T> codec;
  private @Nullable T value;

  public StoredView(StoredEvent event, RoutingRule rule, Codec<? extends T> codec) {
    this.rule = rule;
    this.event = event;
    this.codec = codec;
  }

  @Override
  public String id() {
    return event.origin().toString();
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
  public Optional<String> place() {
    return rule instanceof GeoRule ? Optional.of(rule.labelOf(event)) : Optional.empty();
  }

  @Override
  public Optional<String> subscriber() {
    return event.subscriber();
  }

  @Override
  public Instant enqueueTime() {
    return TransactionIds.timeOf(event.origin().writer());
  }

  @Override
  public Map<String, byte[]> keys() {
    return metadata().keys();
  }

  @Override
  public String toString() {
    return "event " + id();
  }

  private Metadata metadata() {
    return Metadata.decode(event.metadata());
  }
}
