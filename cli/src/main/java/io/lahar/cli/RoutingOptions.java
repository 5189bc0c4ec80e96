package io.lahar.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.primitives.Ints;
import io.lahar.client.Routing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how a new group is routed. */
final class RoutingOptions {
  private static final Duration DEFAULT_BUCKET = Duration.ofHours(1);

  /** How a key's values compare. */
  enum Order {
    TEXT,
    NUMBER
  }

  @Option(
      names = "--routing",
      paramLabel = "MODEL",
      description =
          "entity, tenant, geo, graph or time (default: entity with a key, and else spread).")
  Routing.@Nullable Model model;

  @Option(
      names = "--key",
      paramLabel = "KEY",
      description =
          "What to route on. Give several for an entity's hash; a latitude and a longitude; or a time and a key to order by.")
  List<String> keys = new ArrayList<>();

  @Option(
      names = "--partitions",
      paramLabel = "N",
      description = "From 1 to 4096, or 256 by time (default: 16).")
  @Nullable Integer partitions;

  @Option(
      names = "--ranges",
      paramLabel = "text|number",
      description =
          "For entity: route by ranges of the key's own value. Without --bounds, they are cut from the queue's events.")
  @Nullable Order ranges;

  @Option(names = "--bounds", split = ",", paramLabel = "VALUE", description = Bounds.HELP)
  List<String> bounds = new ArrayList<>();

  @Option(
      names = "--map",
      split = ",",
      paramLabel = "REGION=N",
      description = "For geo: each region's partition, from 0. Other regions are refused.")
  List<String> map = new ArrayList<>();

  @Option(
      names = "--to-key",
      paramLabel = "KEY",
      description = "For geo: the key, or two, with which an event may name a second place.")
  List<String> crossingKeys = new ArrayList<>();

  @Option(
      names = "--bucket",
      paramLabel = "DURATION",
      description = "For time: the length of a bucket (default: 1h).")
  @Nullable Duration bucket;

  Routing routing() {
    Routing.Model chosen =
        Objects.requireNonNullElse(
            model, keys.isEmpty() ? Routing.Model.SPREAD : Routing.Model.ENTITY);
    checkFor(Routing.Model.ENTITY, chosen, "--ranges", ranges != null);
    checkFor(Routing.Model.GEO, chosen, "--map", !map.isEmpty());
    checkFor(Routing.Model.GEO, chosen, "--to-key", !crossingKeys.isEmpty());
    checkFor(Routing.Model.TIME, chosen, "--bucket", bucket != null);
    // As text, 100 would come before 20.
    checkArgument(
        bounds.isEmpty() || ranges != null, "--bounds needs --ranges text or --ranges number.");
    Routing routing =
        switch (chosen) {
          case SPREAD -> spread();
          case ENTITY -> entity();
          case TENANT ->
              Routing.tenant(
                  onlyKey(
                      "--routing tenant takes one --key, which names the tenant. Only 'lahar group isolate' takes a second."));
          case GEO ->
              crossingKeys.isEmpty()
                  ? geo()
                  : geo().crossingTo(crossingKeys.toArray(String[]::new));
          case GRAPH ->
              Routing.graph(onlyKey("--routing graph takes one --key, which names the object."));
          case TIME -> time();
        };
    return partitions == null ? routing : routing.partitions(partitions);
  }

  private Routing spread() {
    checkArgument(keys.isEmpty(), "--routing spread takes no --key.");
    return Routing.spread();
  }

  private Routing entity() {
    if (ranges == null) {
      checkArgument(!keys.isEmpty(), "--routing entity needs a --key.");
      return Routing.hash(keys.getFirst(), keys.subList(1, keys.size()).toArray(String[]::new));
    }
    String key = onlyKey("--ranges takes one --key.");
    Routing routing = ranges == Order.TEXT ? Routing.textRanges(key) : Routing.numberRanges(key);
    return bounds.isEmpty() ? routing : Bounds.apply(routing, bounds);
  }

  private Routing geo() {
    if (keys.size() == 2 && map.isEmpty()) {
      return Routing.coordinates(keys.get(0), keys.get(1));
    }
    String key =
        onlyKey(
            "--routing geo takes one --key for a region, or two and no --map for a latitude and a longitude.");
    return map.isEmpty() ? Routing.region(key) : Routing.region(key, partitionsByRegion());
  }

  private Routing time() {
    checkArgument(
        keys.size() <= 2,
        "--routing time takes a --key with the time, and at most one more to order by.");
    Duration length = Objects.requireNonNullElse(bucket, DEFAULT_BUCKET);
    Routing routing = keys.isEmpty() ? Routing.time(length) : Routing.time(keys.getFirst(), length);
    return keys.size() == 2 ? routing.orderedBy(keys.getLast()) : routing;
  }

  private Map<String, Integer> partitionsByRegion() {
    Map<String, Integer> result = new HashMap<>();
    for (String entry : map) {
      int equals = entry.lastIndexOf('=');
      Integer partition = Ints.tryParse(entry.substring(equals + 1).strip());
      checkArgument(
          equals > 0 && partition != null,
          "'%s' is not a region and a partition, as in eu=0.",
          entry);
      String region = entry.substring(0, equals).strip();
      checkArgument(
          result.put(region, partition) == null, "--map has the region '%s' twice.", region);
    }
    return result;
  }

  private String onlyKey(String otherwise) {
    checkArgument(keys.size() == 1, "%s", otherwise);
    return keys.getFirst();
  }

  private static void checkFor(
      Routing.Model owner, Routing.Model chosen, String option, boolean given) {
    checkArgument(
        !given || owner == chosen,
        "%s is for --routing %s with a --key.",
        option,
        Ascii.toLowerCase(owner.name()));
  }
}
