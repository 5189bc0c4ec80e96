package io.lahar.cli.advice;

import static java.util.Comparator.comparing;

import io.lahar.cli.advice.Recommendation.Model;
import io.lahar.client.Routing;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Chooses a key, a model and a size from the figures. */
final class Recommender {
  private static final int USUAL_SIZE = Routing.DEFAULT_PARTITIONS;
  private static final double FEW_MISSING = 0.05;
  private static final double MOST_MISSING = 0.5;
  private static final double SHARE_TO_SPREAD = 0.25;
  private static final Duration LONGEST_IN_HOURS = Duration.ofDays(30);

  /** What makes a key worth routing on, from the best reason to the weakest. */
  private enum Claim {
    TENANT,
    ENTITY,
    OBJECT,
    COORDINATES,
    REGION,
    MANY_VALUES,
    TIME,
    FEW_VALUES,
    UNIQUE,
    NONE
  }

  private final List<KeyFigures> usable;
  private final boolean keysAreChosen;
  private final Commands commands;

  Recommender(List<KeyFigures> keys, boolean keysAreChosen, String queue) {
    this.keysAreChosen = keysAreChosen;
    commands = new Commands(queue);
    usable =
        keys.stream()
            .filter(key ->
                key.distinct() > 1 && !key.isDominated() && key.missingShare() <= MOST_MISSING)
            .toList();
  }

  Recommendation recommend() {
    return ranked().findFirst().map(this::routeOn).orElseGet(this::spread);
  }

  // The name comes last, so that the order of the columns never decides.
  private Stream<KeyFigures> ranked() {
    return usable.stream()
        .filter(key -> claimOf(key) != Claim.NONE)
        .sorted(
            comparing((KeyFigures key) -> key.missingShare() > FEW_MISSING)
                .thenComparing(this::claimOf)
                .thenComparingDouble(KeyFigures::topShare)
                .thenComparing(KeyFigures::name));
  }

  private Claim claimOf(KeyFigures key) {
    return switch (key.role()) {
      case TENANT -> Claim.TENANT;
      case OBJECT -> Claim.OBJECT;
      case REGION -> Claim.REGION;
      case TIME -> Claim.TIME;
      case ENTITY -> key.repeats() ? Claim.ENTITY : Claim.UNIQUE;
      case LATITUDE -> longitude().isPresent() ? Claim.COORDINATES : claimIfChosen(key);
      case LONGITUDE, DETAIL -> claimIfChosen(key);
      case UNKNOWN -> key.repeats() ? claimByValues(key) : claimIfChosen(key);
    };
  }

  private Claim claimIfChosen(KeyFigures key) {
    if (!keysAreChosen) {
      return Claim.NONE;
    }
    return key.repeats() ? claimByValues(key) : Claim.UNIQUE;
  }

  private static Claim claimByValues(KeyFigures key) {
    return key.distinct() >= USUAL_SIZE ? Claim.MANY_VALUES : Claim.FEW_VALUES;
  }

  private Optional<KeyFigures> longitude() {
    return usable.stream().filter(key -> key.role() == Role.LONGITUDE).findFirst();
  }

  /** Of a pickup and a drop-off, each latitude has its own longitude. */
  private KeyFigures longitudeFor(KeyFigures latitude) {
    String place = placeIn(latitude.name());
    return usable.stream()
        .filter(key -> key.role() == Role.LONGITUDE && placeIn(key.name()).equals(place))
        .findFirst()
        .or(this::longitude)
        .orElseThrow();
  }

  private static String placeIn(String name) {
    return name.replaceAll("(?i)lat(itude)?|lng|lon(g(itude)?)?", "");
  }

  private Recommendation routeOn(KeyFigures key) {
    return switch (claimOf(key)) {
      case TENANT -> tenant(key);
      case OBJECT -> graph(key);
      case COORDINATES -> coordinates(key, longitudeFor(key));
      case REGION -> region(key);
      case TIME -> time(key);
      default -> key.isHeavy() ? tenant(key) : entity(key);
    };
  }

  private Recommendation entity(KeyFigures key) {
    int most = key.load().mostEvenPartitions();
    return create(
        Model.ENTITY,
        List.of(key.name()),
        Math.min(sizeForValues(key.distinct()), most),
        summary(key)
            + " A hash keeps each value's events in order. Up to "
            + Words.count(most, "partition")
            + ", none gets over twice an even share.");
  }

  private Recommendation tenant(KeyFigures key) {
    // Tenants that are all alike gain nothing from being set apart.
    double heavyShare = Math.max(KeyFigures.HEAVY_SHARE, 2.0 / key.distinct());
    List<KeyFigures.Frequent> heavy =
        key.top().stream().filter(tenant -> tenant.reaches(heavyShare)).toList();
    int size = sizeForValues(key.distinct() - heavy.size());
    Optional<String> secondKey =
        ranked()
            .filter(other -> !other.name().equals(key.name()) && canDivideATenant(other))
            .map(KeyFigures::name)
            .findFirst();
    String reason =
        summary(key)
            + " A tenant routing fits: tenants in a partition take turns, so a busy one does not delay the rest.";
    if (!heavy.isEmpty()) {
      reason += " Isolating " + Words.count(heavy.size(), "heavy tenant") + " evens out the load.";
      if (secondKey.isPresent() && heavy.getFirst().reaches(SHARE_TO_SPREAD)) {
        reason +=
            " One that is spread keeps its order only by " + Words.quote(secondKey.get()) + ".";
      }
    }
    List<String> keys = List.of(key.name());
    return new Recommendation(
        Model.TENANT,
        keys,
        size,
        reason,
        commands.create(Model.TENANT, keys, "", size),
        heavy.stream().map(tenant -> isolate(tenant, secondKey)).toList());
  }

  private boolean canDivideATenant(KeyFigures key) {
    return List.of(Claim.ENTITY, Claim.OBJECT, Claim.MANY_VALUES, Claim.UNIQUE)
            .contains(claimOf(key))
        && !key.isHeavy()
        && key.missingShare() <= FEW_MISSING;
  }

  private String isolate(KeyFigures.Frequent tenant, Optional<String> secondKey) {
    return secondKey.isPresent() && tenant.reaches(SHARE_TO_SPREAD)
        ? commands.isolate(
            tenant.value(), secondKey.get(), (int) Math.round(tenant.share() * USUAL_SIZE))
        : commands.isolate(tenant.value());
  }

  private Recommendation graph(KeyFigures key) {
    return create(
        Model.GRAPH,
        List.of(key.name()),
        Math.min(sizeForValues(key.distinct()), key.load().mostEvenPartitions()),
        summary(key)
            + " By its name it is something that others subscribe to, and a graph also delivers"
            + " each event to them. With no subscribers, choose entity.");
  }

  private Recommendation coordinates(KeyFigures latitude, KeyFigures longitude) {
    return create(
        Model.GEO,
        List.of(latitude.name(), longitude.name()),
        sizeForValues(Math.max(latitude.distinct(), longitude.distinct())),
        Words.quote(latitude.name())
            + " and "
            + Words.quote(longitude.name())
            + " are coordinates, so neighbours can share a consumer. Crowded places make the"
            + " load less even than a hash does, until the group is rebalanced.");
  }

  private Recommendation region(KeyFigures key) {
    return create(
        Model.GEO,
        List.of(key.name()),
        sizeForValues(key.distinct()),
        summary(key)
            + " By its name it is a region. Each region's events stay together, and a worker can"
            + " serve only some regions.");
  }

  private Recommendation time(KeyFigures key) {
    String bucket = key.values().span().compareTo(LONGEST_IN_HOURS) > 0 ? "1d" : "1h";
    List<String> keys = List.of(key.name());
    return new Recommendation(
        Model.TIME,
        keys,
        USUAL_SIZE,
        Words.quote(key.name())
            + " holds times, and no other candidate groups the events well. In buckets of "
            + bucket
            + ", a range of time can be read or expired without the rest.",
        commands.create(Model.TIME, keys, " --bucket " + bucket, USUAL_SIZE),
        List.of());
  }

  private Recommendation spread() {
    return create(
        Model.SPREAD,
        List.of(),
        USUAL_SIZE,
        "No candidate both groups the events and divides them well. With no key the load is even,"
            + " but the events come in no order.");
  }

  private Recommendation create(Model model, List<String> keys, int size, String reason) {
    return new Recommendation(
        model, keys, size, reason, commands.create(model, keys, "", size), List.of());
  }

  /** More partitions than values would stay empty. */
  private static int sizeForValues(long values) {
    return Integer.highestOneBit(Math.clamp(values, 1, USUAL_SIZE));
  }

  private static String summary(KeyFigures key) {
    return Words.quote(key.name())
        + " has "
        + key.distinctInWords()
        + ", and the most frequent has "
        + Words.percent(key.topShare())
        + " of the events.";
  }
}
