package io.lahar.storage.keyspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.tx.internal.Encoder;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Places an event by a key's own value: as bytes, or as a whole number in decimal. */
public record ValueRule(String key, boolean numeric) implements RoutingRule {
  static final int TAG = 3;

  // Keeps the empty text apart from the misfits.
  private static final byte[] LEAD = {1};

  @Override
  public Point place(StoredEvent event) throws Misfit {
    return pointOf(Keys.require(event, key));
  }

  public Point pointOf(byte[] value) throws Misfit {
    if (!numeric) {
      return Point.of(LEAD).followedBy(Keys.checkName(key, value));
    }
    Long number = Longs.tryParse(new String(value, UTF_8));
    if (number == null) {
      throw Misfit.of(key, value, "which is not a whole number of 64 bits");
    }
    return Point.of(LEAD).followedBy(number);
  }

  @Override
  public List<String> keys() {
    return List.of(key);
  }

  @Override
  public Optional<String> labelOf(KeyRange range) {
    return Optional.of(valueAt(range.start()) + ".." + valueAt(range.end()));
  }

  @Override
  public Point cutAt(Point point) {
    return point;
  }

  @Override
  public boolean isAlike(RoutingRule other) {
    return other instanceof ValueRule that && that.numeric == numeric;
  }

  @Override
  public void writeTo(Encoder out) {
    out.number(TAG).text(key).flag(numeric);
  }

  private String valueAt(@Nullable Point bound) {
    if (bound == null || bound.equals(Point.FIRST)) {
      return "";
    }
    return numeric
        ? Long.toString(bound.numberAt(LEAD.length))
        : Keys.shown(bound.bytesFrom(LEAD.length));
  }
}
