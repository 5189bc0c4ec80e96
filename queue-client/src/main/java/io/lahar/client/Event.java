package io.lahar.client;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.lahar.client.internal.Checks;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A value to enqueue, with optional keys, type, headers, event time, delay and idempotency key. It
 * is immutable: each method that sets something returns a new event.
 */
public final class Event<T> {
  public static final int MAX_PAYLOAD_BYTES = 8 << 20;

  /** The most that the keys, type and headers of one event may take together. */
  public static final int MAX_METADATA_BYTES = 64 << 10;

  /** The longest that an event or a retry can be put off. */
  public static final Duration MAX_DELAY = Duration.ofDays(3_660);

  /** For how long a queue remembers an idempotency key. */
  public static final Duration IDEMPOTENCY_WINDOW = Duration.ofHours(24);

  private final T value;
  // Set only on a copy that nobody else has yet.
  private ImmutableMap<String, byte[]> keys = ImmutableMap.of();
  private ImmutableMap<String, String> headers = ImmutableMap.of();
  private @Nullable String type;
  private @Nullable Instant eventTime;
  private @Nullable Duration delay;
  private @Nullable Instant deliveryTime;
  private @Nullable String idempotencyKey;

  private Event(T value) {
    this.value = value;
  }

  public static <T> Event<T> of(T value) {
    return new Event<>(requireNonNull(value, "The event's value is null."));
  }

  /** Sets a key. In a group that routes on it, events with equal keys arrive in order. */
  public Event<T> key(String name, byte[] key) {
    return changed(copy -> copy.keys = with(keys, Checks.keyName(name), key.clone()));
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
    return changed(copy -> copy.headers = with(headers, name, text));
  }

  public Event<T> type(String name) {
    return changed(copy -> copy.type = name);
  }

  public Optional<String> type() {
    return Optional.ofNullable(type);
  }

  /** Says when the event happened. It has no bearing on the order of delivery. */
  public Event<T> eventTime(Instant time) {
    return changed(copy -> copy.eventTime = time);
  }

  public Optional<Instant> eventTime() {
    return Optional.ofNullable(eventTime);
  }

  /**
   * Puts the delivery off for so long after the enqueue. Later events, of its key too, go ahead of
   * it.
   */
  public Event<T> delay(Duration time) {
    return changed(copy -> copy.delay = Checks.delay("A delay", time));
  }

  public Optional<Duration> delay() {
    return Optional.ofNullable(delay);
  }

  /**
   * Puts the delivery off until a time by the cluster's clock. With a delay too, the later of the
   * two counts.
   */
  public Event<T> deliveryTime(Instant time) {
    return changed(copy -> copy.deliveryTime = time);
  }

  public Optional<Instant> deliveryTime() {
    return Optional.ofNullable(deliveryTime);
  }

  /**
   * Has the queue leave this event out if it got one with the same key within the {@link
   * #IDEMPOTENCY_WINDOW}.
   */
  public Event<T> idempotencyKey(String key) {
    checkArgument(!key.isEmpty(), "An idempotency key cannot be empty.");
    return changed(copy -> copy.idempotencyKey = key);
  }

  public Optional<String> idempotencyKey() {
    return Optional.ofNullable(idempotencyKey);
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

  private Event<T> changed(Consumer<Event<T>> change) {
    Event<T> copy = new Event<>(value);
    copy.keys = keys;
    copy.headers = headers;
    copy.type = type;
    copy.eventTime = eventTime;
    copy.delay = delay;
    copy.deliveryTime = deliveryTime;
    copy.idempotencyKey = idempotencyKey;
    change.accept(copy);
    return copy;
  }

  private static <V> ImmutableMap<String, V> with(
      ImmutableMap<String, V> map, String name, V value) {
    return map.isEmpty()
        ? ImmutableMap.of(name, value)
        : ImmutableMap.<String, V>builder().putAll(map).put(name, value).buildKeepingLast();
  }
}
