package io.lahar.storage.keyspace;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.tx.LimitExceededException;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Region codes in a fixed order, with room between them for more. */
public record RegionMap(Map<String, Site> sites) implements Atlas {
  public static final int MAX_REGIONS = 4_096;

  static final int TAG = 1;

  private static final long SPACING = 1L << 48;

  /**
   * Where a region lies.
   *
   * @param since the transaction that added it. Older events of the region stay misfits, since
   *     their cursor may have passed them.
   */
  public record Site(long position, long since) {
    Point point() {
      return Point.ofHash(position);
    }
  }

  public RegionMap {
    sites = ImmutableMap.copyOf(sites);
  }

  public static RegionMap inOrder(List<String> regions) {
    checkSize(regions.size());
    return new RegionMap(
        IntStream.range(0, regions.size())
            .boxed()
            .collect(ImmutableMap.toImmutableMap(regions::get, i -> new Site(i * SPACING, 0))));
  }

  public Optional<Point> pointOf(String region) {
    return Optional.ofNullable(sites.get(region)).map(Site::point);
  }

  public List<Point> points() {
    return sites.values().stream().map(Site::point).toList();
  }

  /** In their order. */
  public List<String> regionsIn(KeyRange range) {
    return sites.entrySet().stream()
        .filter(entry -> range.contains(entry.getValue().point()))
        .sorted(Comparator.comparingLong(entry -> entry.getValue().position()))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Adds a region after the last one that the range has. */
  public RegionMap with(String region, KeyRange range, long transactionId) {
    checkSize(sites.size() + 1);
    long last =
        sites.values().stream()
            .filter(site -> range.contains(site.point()))
            .mapToLong(Site::position)
            .max()
            .orElseThrow();
    long room =
        sites.values().stream()
            .mapToLong(site -> site.position() - last)
            .filter(gap -> gap > 0)
            .min()
            .orElse(Long.MAX_VALUE);
    if (room == 1) {
      throw new LimitExceededException(
          "The map has no room left after that partition's regions. Choose another partition.");
    }
    Site site = new Site(last + Math.min(SPACING, Math.max(1, room / MAX_REGIONS)), transactionId);
    return new RegionMap(
        ImmutableMap.<String, Site>builder().putAll(sites).put(region, site).buildOrThrow());
  }

  @Override
  public Point locate(StoredEvent event, List<String> keys) throws Misfit {
    byte[] region = Keys.require(event, keys.get(0));
    Site site = sites.get(new String(region, UTF_8));
    if (site == null || event.id().writer() < site.since()) {
      throw Misfit.of(keys.get(0), region, "which is not a mapped region");
    }
    return site.point();
  }

  @Override
  public boolean includes(Atlas other) {
    return other instanceof RegionMap that && sites.entrySet().containsAll(that.sites.entrySet());
  }

  @Override
  public boolean isAlike(Atlas other) {
    return other instanceof RegionMap that
        && Maps.transformValues(sites, Site::position)
            .equals(Maps.transformValues(that.sites, Site::position));
  }

  @Override
  public void writeTo(Encoder out) {
    out.number(TAG)
        .list(
            sites.entrySet(),
            (entry, item) ->
                item.text(entry.getKey())
                    .number(entry.getValue().position())
                    .number(entry.getValue().since()));
  }

  static RegionMap readFrom(Decoder in) {
    return new RegionMap(in.map(site -> new Site(site.number(), site.number())));
  }

  private static void checkSize(int regions) {
    checkArgument(
        regions >= 1 && regions <= MAX_REGIONS,
        "A map has from 1 to %s regions, not %s.",
        MAX_REGIONS,
        regions);
  }
}
