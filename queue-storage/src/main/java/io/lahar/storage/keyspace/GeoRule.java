package io.lahar.storage.keyspace;

import io.lahar.storage.pack.StoredEvent;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.util.List;
import java.util.Optional;

/**
 * Places an event by where it happens. One that also names a second place has a copy for each.
 *
 * @param crossingKeys those of the second place, which an event may leave out
 */
public record GeoRule(Atlas atlas, List<String> keys, List<String> crossingKeys)
    implements RoutingRule {
  static final int TAG = 5;

  @Override
  public Point place(StoredEvent event) throws Misfit {
    return atlas.locate(event, keysOf(event));
  }

  @Override
  public String labelOf(StoredEvent event) {
    return Keys.label(event, keysOf(event));
  }

  @Override
  public Optional<String> labelOf(KeyRange range) {
    return regionMap().map(map -> String.join(",", map.regionsIn(range)));
  }

  @Override
  public Optional<RegionMap> regionMap() {
    return atlas instanceof RegionMap map ? Optional.of(map) : Optional.empty();
  }

  @Override
  public boolean makesCopies() {
    return !crossingKeys.isEmpty();
  }

  @Override
  public List<StoredEvent> copiesOf(StoredEvent event) {
    if (!makesCopies() || crossingKeys.stream().allMatch(key -> event.key(key) == null)) {
      return List.of(event);
    }
    StoredEvent arrival = event.copy(1);
    Point there = pointOf(arrival);
    return !there.equals(Point.FIRST) && there.equals(pointOf(event))
        ? List.of(event)
        : List.of(event, arrival);
  }

  @Override
  public boolean refines(RoutingRule stored) {
    return stored instanceof GeoRule that
        && that.keys.equals(keys)
        && that.crossingKeys.equals(crossingKeys)
        && atlas.includes(that.atlas);
  }

  @Override
  public boolean grewFrom(RoutingRule asked) {
    boolean hasItsRegions =
        regionMap()
            .flatMap(own ->
                asked
                    .regionMap()
                    .filter(map -> own.sites().keySet().containsAll(map.sites().keySet())))
            .isPresent();
    return refines(hasItsRegions && asked instanceof GeoRule geo ? geo.with(atlas) : asked);
  }

  @Override
  public boolean isAlike(RoutingRule other) {
    return other instanceof GeoRule that && that.atlas.isAlike(atlas);
  }

  public GeoRule with(Atlas changed) {
    return new GeoRule(changed, keys, crossingKeys);
  }

  @Override
  public void writeTo(Encoder out) {
    atlas.writeTo(out.number(TAG));
    Keys.writeNames(keys, out);
    Keys.writeNames(crossingKeys, out);
  }

  static GeoRule readFrom(Decoder in) {
    GeoRule rule = new GeoRule(Atlas.readFrom(in), in.list(Decoder::text), in.list(Decoder::text));
    int count = rule.atlas.keyCount();
    if (rule.keys.size() != count || (rule.makesCopies() && rule.crossingKeys.size() != count)) {
      throw in.damaged("a place takes " + count + " keys");
    }
    return rule;
  }

  private List<String> keysOf(StoredEvent event) {
    return event.id().copy() == 0 ? keys : crossingKeys;
  }
}
