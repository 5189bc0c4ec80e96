package io.lahar.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.lahar.client.internal.Checks;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A value to enqueue, with optional keys, type, headers and event time. It is immutable: each
 * method that sets something returns a new event.
 */
public final class Event<T> {
  public static final int MAX_PAYLOAD_BYTES = 8 << 20;

  /** The most that the keys, type and headers of one event may take together. */
  public static final int MAX_METADATA_BYTES = 64 << 10;

  private final T value;
  private final ImmutableMap<String, byte[]> keys;
  private final ImmutableMap<String, String> headers;
  private final @Nullable String type;
  private final @Nullable Instant eventTime;

  private Event(
      T value,
      ImmutableMap<String, byte[]> keys,
      ImmutableMap<String, String> headers,
      @Nullable String type,
      @Nullable Instant eventTime) {
    this.value = value;
    this.keys = keys;
    this.headers = headers;
    this.type = type;
    this.eventTime = eventTime;
  }

  public static <T> Event<T> of(T value) {
    return new Event<>(
        requireNonNull(value, "The event's value is null."),
        ImmutableMap.of(),
        ImmutableMap.of(),
        null,
        null);
  }

  /** Sets a key. In a group that routes on it, events with equal keys arrive in order. */
  public Event<T> key(String name, byte[] key) {
    return new Event<>(
        value, with(keys, Checks.keyName(name), key.clone()), headers, type, eventTime);
  }

  /** Sets a key to the text's UTF-8 bytes. */
  public Event<T> key(String name, String key) {
    return key(name, key.getBytes(UTF_8));
  }

  /** Sets a key to the number's decimal text, so that 7 and "7" are the same key. */
  public Event<T> key(String name, long key) {
    return key(name, Long.toString(key));
  }

  public Event<T> header(String name, String text) {
    return new Event<>(value, keys, with(headers, name, text), type, eventTime);
  }

  public Event<T> type(String name) {
    return new Event<>(value, keys, headers, name, eventTime);
  }

  public Optional<String> type() {
    return Optional.ofNullable(type);
  }

  public Optional<Instant> eventTime() {
    return Optional.ofNullable(eventTime);
  }

  /** Says when the event happened. It has no bearing on the order of delivery. */
  public Event<T> eventTime(Instant time) {
    return new Event<>(value, keys, headers, type, time);
  }

  public T value() {
    return value;
  }

  public Map<String, byte[]> keys() {
    return Maps.transformValues(keys, byte[]::clone);
  }

  public Map<String, String> headers() {
    return headers;
  }

  private static <V> ImmutableMap<String, V> with(
      ImmutableMap<String, V> map, String name, V value) {
    return map.isEmpty()
        ? ImmutableMap.of(name, value)
        : ImmutableMap.<String, V>builder().putAll(map).put(name, value).buildKeepingLast();
  }
}
