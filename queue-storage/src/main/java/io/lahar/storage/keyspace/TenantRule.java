package io.lahar.storage.keyspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Utf8;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.primitives.Longs;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Gives each tenant a range of its own, which starts with the hash of its name. The name follows,
 * so that no two tenants ever share one.
 *
 * @param secondKeys by tenant, the key that spreads its events over its range. An entry never
 *     changes, because cursors within the range depend on it.
 */
public record TenantRule(String key, Map<String, String> secondKeys) implements RoutingRule {
  static final int TAG = 4;

  private static final int NAME_OFFSET = Long.BYTES + Short.BYTES;
  private static final byte[] PAST_EVERY_HASH = {-1, -1, -1, -1, -1, -1, -1, -1, 0};

  public TenantRule {
    secondKeys = ImmutableSortedMap.copyOf(secondKeys);
  }

  public TenantRule(String key) {
    this(key, Map.of());
  }

  public static KeyRange rangeOf(String tenant) {
    return rangeOf(tenant.getBytes(UTF_8));
  }

  /** The range of the tenant that has the point. */
  public static KeyRange rangeAround(Point point) {
    return rangeOf(nameIn(point));
  }

  /** The bounds that give a tenant so many partitions of its own. */
  public static List<Point> boundsIsolating(String tenant, int partitions) {
    KeyRange range = rangeOf(tenant);
    List<Point> bounds = new ArrayList<>(List.of(range.start(), requireNonNull(range.end())));
    new Partitioning(new SpreadRule(), partitions)
        .bounds()
        .forEach(share -> bounds.add(range.start().followedBy(share.toBytes())));
    return bounds;
  }

  /** The tenant that a bound isolates. Bounds between shared partitions are bare hashes. */
  public static Optional<String> isolatedBy(Point bound) {
    return bound.equals(bound.leadingHash())
        ? Optional.empty()
        : Optional.of(Keys.shown(nameIn(bound)));
  }

  public TenantRule spreading(String tenant, String secondKey) {
    return new TenantRule(
        key,
        ImmutableMap.<String, String>builder()
            .putAll(secondKeys)
            .put(tenant, secondKey)
            .buildOrThrow());
  }

  @Override
  public Point place(StoredEvent event) throws Misfit {
    byte[] tenant = Keys.requireName(event, key);
    String secondKey = secondKeyOf(tenant);
    if (secondKey == null) {
      return startOf(tenant);
    }
    // Isolating a tenant must not make its producers fail, so events without the key go together.
    byte[] value = event.key(secondKey);
    return startOf(tenant).followedBy(Longs.toByteArray(value == null ? 0 : StableHash.of(value)));
  }

  @Override
  public List<String> keys() {
    return List.of(key);
  }

  @Override
  public String labelOf(StoredEvent event) {
    byte[] tenant = event.key(key);
    String secondKey = tenant == null ? null : secondKeyOf(tenant);
    return Keys.label(event, secondKey == null ? keys() : List.of(key, secondKey));
  }

  @Override
  public Optional<String> labelOf(KeyRange range) {
    return isolatedBy(range.start()).filter(tenant -> rangeOf(tenant).encloses(range));
  }

  @Override
  public boolean refines(RoutingRule stored) {
    return stored instanceof TenantRule that
        && that.key.equals(key)
        && secondKeys.entrySet().containsAll(that.secondKeys.entrySet());
  }

  @Override
  public boolean isAlike(RoutingRule other) {
    return other instanceof TenantRule that && that.secondKeys.equals(secondKeys);
  }

  @Override
  public void writeTo(Encoder out) {
    out.number(TAG)
        .text(key)
        .list(
            secondKeys.entrySet(),
            (entry, item) -> item.text(entry.getKey()).text(entry.getValue()));
  }

  static TenantRule readFrom(Decoder in) {
    return new TenantRule(in.text(), in.map(Decoder::text));
  }

  private @Nullable String secondKeyOf(byte[] tenant) {
    return secondKeys.isEmpty() || !Utf8.isWellFormed(tenant)
        ? null
        : secondKeys.get(new String(tenant, UTF_8));
  }

  private static KeyRange rangeOf(byte[] tenant) {
    Point start = startOf(tenant);
    return new KeyRange(start, start.followedBy(PAST_EVERY_HASH));
  }

  private static Point startOf(byte[] tenant) {
    return Point.of(
        ByteBuffer.allocate(NAME_OFFSET + tenant.length)
            .putLong(StableHash.of(tenant))
            .putShort((short) tenant.length)
            .put(tenant)
            .array());
  }

  private static byte[] nameIn(Point point) {
    byte[] bytes = point.toBytes();
    return Bytes.copy(bytes, NAME_OFFSET, Bytes.toShort(bytes, Long.BYTES));
  }
}
