package io.lahar.storage.keyspace;

import io.lahar.storage.pack.StoredEvent;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Maps an event to a point. It depends on the event alone, so every reader and writer agrees. */
public sealed interface RoutingRule
    permits SpreadRule, HashRule, ValueRule, TenantRule, GeoRule, GraphRule, TimeRule {
  /** The point of an event, or of one of its {@linkplain #copiesOf copies}. */
  Point place(StoredEvent event) throws Misfit;

  /** The keys that producers must give every event. */
  List<String> keys();

  void writeTo(Encoder out);

  /** As {@link #place}. Only an event from before the group's time can be a misfit. */
  default Point pointOf(StoredEvent event) {
    try {
      return place(event);
    } catch (Misfit e) {
      return Point.FIRST;
    }
  }

  /** The key among whose events this one has an order, if any. It lies in the event's partition. */
  default @Nullable Point orderKeyOf(StoredEvent event) {
    Point point = pointOf(event);
    return point.equals(Point.FIRST) ? null : point;
  }

  /** What people call the event's place. */
  default String labelOf(StoredEvent event) {
    return Keys.label(event, keys());
  }

  /** What people call a partition's range, if it has a name. */
  default Optional<String> labelOf(KeyRange range) {
    return Optional.empty();
  }

  default Optional<RegionMap> regionMap() {
    return Optional.empty();
  }

  default boolean makesCopies() {
    return false;
  }

  /** The deliveries that a stored event stands for, in the order of their ids. */
  default List<StoredEvent> copiesOf(StoredEvent event) {
    return List.of(event);
  }

  /** The last place up to the point at which a partition may start. */
  default Point cutAt(Point point) {
    return point.leadingHash();
  }

  /**
   * The point without what tells apart events of one key, so that a sample can count them together.
   */
  default Point keyPointOf(StoredEvent event) {
    return pointOf(event);
  }

  /**
   * Whether each event that was written by the other rule lies, by this one, in the partition that
   * it was written to.
   */
  default boolean refines(RoutingRule stored) {
    return equals(stored);
  }

  /**
   * Whether a group that was created with the other rule, or asks for it now, can have this one.
   */
  default boolean grewFrom(RoutingRule asked) {
    return refines(asked);
  }

  /** Whether equal values get equal points, whatever their keys are called. */
  default boolean isAlike(RoutingRule other) {
    return equals(other);
  }

  static RoutingRule readFrom(Decoder in) {
    int tag = in.numberUpTo(Byte.MAX_VALUE);
    return switch (tag) {
      case SpreadRule.TAG -> new SpreadRule();
      case HashRule.TAG -> new HashRule(in.list(Decoder::text));
      case ValueRule.TAG -> new ValueRule(in.text(), in.flag());
      case TenantRule.TAG -> TenantRule.readFrom(in);
      case GeoRule.TAG -> GeoRule.readFrom(in);
      case GraphRule.TAG -> new GraphRule(in.text());
      case TimeRule.TAG -> TimeRule.readFrom(in);
      default -> throw in.damaged("no routing has the tag " + tag);
    };
  }
}
