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
  private final Options options;

  /** Changed only before an event has it, whose final field then makes it safe to share. */
  private static final class Options {
    ImmutableMap<String, byte[]> keys = ImmutableMap.of();
    ImmutableMap<String, String> headers = ImmutableMap.of();
    @Nullable String type;
    @Nullable Instant eventTime;
    @Nullable Duration delay;
    @Nullable Instant deliveryTime;
    @Nullable String idempotencyKey;
  }

  private Event(T value, Options options) {
    this.value = value;
    this.options = options;
  }

  public static <T> Event<T> of(T value) {
    return new Event<>(requireNonNull(value, "The event's value is null."), new Options());
  }

  /** Sets a key. In a group that routes on it, events with equal keys arrive in order. */
  public Event<T> key(String name, byte[] key) {
    return changed(copy -> copy.keys = with(copy.keys, Checks.keyName(name), key.clone()));
  }

  /** Sets a key to the text's UTF-8 bytes. */
  public Event<T> key(String name, String key) {
    return key(name, key.getBytes(UTF_8));
  }

  /** Sets a key to the number's decimal text, so that 7 and "7" are the same key. */
  public Event<T> key(String name, long key) {
    return key(name, Long.toString(key));
  }

  /** Sets a key to the number's decimal text, as for a latitude. */
  public Event<T> key(String name, double key) {
    return key(name, Double.toString(key));
  }

  public Event<T> header(String name, String text) {
    return changed(copy -> copy.headers = with(copy.headers, name, text));
  }

  public Event<T> type(String name) {
    return changed(copy -> copy.type = name);
  }

  public Optional<String> type() {
    return Optional.ofNullable(options.type);
  }

  /**
   * Says when the event happened. A group can be {@linkplain Routing#time(Duration) routed} by it,
   * but it never sets the order of delivery.
   */
  public Event<T> eventTime(Instant time) {
    return changed(copy -> copy.eventTime = time);
  }

  public Optional<Instant> eventTime() {
    return Optional.ofNullable(options.eventTime);
  }

  /**
   * Puts the delivery off for so long after the enqueue. Later events, of its key too, go ahead of
   * it.
   */
  public Event<T> delay(Duration time) {
    return changed(copy -> copy.delay = Checks.delay("A delay", time));
  }

  public Optional<Duration> delay() {
    return Optional.ofNullable(options.delay);
  }

  /**
   * Puts the delivery off until a time by the cluster's clock. With a delay too, the later of the
   * two counts.
   */
  public Event<T> deliveryTime(Instant time) {
    return changed(copy -> copy.deliveryTime = time);
  }

  public Optional<Instant> deliveryTime() {
    return Optional.ofNullable(options.deliveryTime);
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
    return Optional.ofNullable(options.idempotencyKey);
  }

  public T value() {
    return value;
  }

  public Map<String, byte[]> keys() {
    return Maps.transformValues(options.keys, byte[]::clone);
  }

  public Map<String, String> headers() {
    return options.headers;
  }

  private Event<T> changed(Consumer<Options> change) {
    Options copy = new Options();
    copy.keys = options.keys;
    copy.headers = options.headers;
    copy.type = options.type;
    copy.eventTime = options.eventTime;
    copy.delay = options.delay;
    copy.deliveryTime = options.deliveryTime;
    copy.idempotencyKey = options.idempotencyKey;
    change.accept(copy);
    return new Event<>(value, copy);
  }

  private static <V> ImmutableMap<String, V> with(
      ImmutableMap<String, V> map, String name, V value) {
    return map.isEmpty()
        ? ImmutableMap.of(name, value)
        : ImmutableMap.<String, V>builder().putAll(map).put(name, value).buildKeepingLast();
  }
}
