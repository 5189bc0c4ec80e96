package io.lahar.client.internal.admin;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.lahar.client.MissingKeyException;
import io.lahar.client.Rebalance;
import io.lahar.client.Routing;
import io.lahar.client.RoutingAdmin;
import io.lahar.client.internal.Checks;
import io.lahar.client.internal.Services;
import io.lahar.client.internal.StoredRouting;
import io.lahar.coordinator.Pause;
import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.Exclusions;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueEdit;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.cursor.Progress;
import io.lahar.storage.keyspace.GeoRule;
import io.lahar.storage.keyspace.KeySet;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.storage.keyspace.Point;
import io.lahar.storage.keyspace.RegionMap;
import io.lahar.storage.keyspace.SpreadRule;
import io.lahar.storage.keyspace.TenantRule;
import io.lahar.storage.keyspace.TimeRule;
import io.lahar.storage.read.Expiry;
import io.lahar.storage.traffic.Leveller;
import io.lahar.storage.traffic.Load;
import io.lahar.storage.waiting.TenantEdit;
import io.lahar.tx.AlreadyExistsException;
import io.lahar.tx.ConflictException;
import io.lahar.tx.LimitExceededException;
import io.lahar.tx.NotFoundException;
import io.lahar.tx.RefusedException;
import io.lahar.tx.internal.client.OpenTransaction;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Changes one group's bounds, tenants, regions and buckets. */
final class RoutingDesk implements RoutingAdmin {
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  // Less than this is within the error of the samples, and not worth a pause.
  private static final double LEAST_GAIN = 1.02;

  /** Works out a group's new partitioning, in the transaction of the given id. */
  private interface Change {
    Partitioning of(Partitioning current, long transactionId);
  }

  private final Services services;
  private final CatalogEditor editor;
  private final Inspector inspector;
  private final String queue;
  private final String group;

  RoutingDesk(Services services, String queue, String group) {
    this.services = services;
    this.queue = queue;
    this.group = Checks.groupName(group);
    editor = new CatalogEditor(services.transactions());
    inspector = new Inspector(services);
  }

  /** Returns how many partitions the group had just before. */
  int resize(int count) {
    Partitioning found = current().partitioning();
    var _ = new Partitioning(found.rule(), count);
    Load load =
        found.mayBeEven() || found.count() == count ? new Load() : inspector.loadOf(queue, group);
    return repartition(
            (current, _) -> {
              if (current.count() == count) {
                return current;
              }
              return current.mayBeEven()
                  ? evenAround(current, count)
                  : StoredRouting.levelled(current, count, load);
            })
        .count();
  }

  @Override
  public Rebalance planRebalance() {
    Load load = inspector.loadOf(queue, group);
    return planFor(current().partitioning(), load);
  }

  @Override
  public Rebalance rebalance() {
    Load load = inspector.loadOf(queue, group);
    return planFor(
        repartition((current, _) -> StoredRouting.partitioningOf(planFor(current, load).routing())),
        load);
  }

  @Override
  public void setBounds(Routing like) {
    Partitioning model = StoredRouting.partitioningOf(like);
    checkArgument(!StoredRouting.lacksBounds(model), "That routing has no bounds.");
    repartition((current, _) -> {
      if (!current.rule().isAlike(model.rule())) {
        throw new RefusedException(
            "Group '"
                + group
                + "' has "
                + new StoredRouting(current)
                + ", so it cannot take the bounds of "
                + like
                + ".");
      }
      return new Partitioning(current.rule(), model.count(), model.cuts());
    });
  }

  @Override
  public void isolate(String tenant) {
    Checks.name("A tenant", tenant);
    repartition((current, _) ->
        withOwnBounds(
            current, tenantRuleOf(current), tenant, TenantRule.boundsIsolating(tenant, 1)));
  }

  @Override
  public void isolate(String tenant, String secondKey, int partitions) {
    List<Point> bounds = TenantRule.boundsIsolating(Checks.name("A tenant", tenant), partitions);
    var _ = spreading(tenantRuleOf(current().partitioning()), tenant, Checks.keyName(secondKey));
    if (inspector.nextEventsAllLack(queue, group, TenantRule.rangeOf(tenant), secondKey)) {
      throw new MissingKeyException(
          "The next events of tenant '"
              + tenant
              + "' all lack the key '"
              + secondKey
              + "', so it would not spread them.");
    }
    repartition(
        (current, _) ->
            withOwnBounds(
                current, spreading(tenantRuleOf(current), tenant, secondKey), tenant, bounds),
        (edit, after) -> {
          if (!tenantRuleOf(edit.before().group(group).partitioning())
              .secondKeys()
              .containsKey(tenant)) {
            new TenantEdit(edit.tx(), edit.before().id(), after, tenant).splitLine();
          }
        });
  }

  @Override
  public void rejoin(String tenant) {
    repartition((current, _) -> {
      Partitioning shared = withOwnBounds(current, tenantRuleOf(current), tenant, List.of());
      if (shared.equals(current)) {
        throw new NotFoundException(
            "Group '" + group + "' has not isolated a tenant '" + tenant + "'.");
      }
      return shared;
    });
  }

  @Override
  public void pause(String tenant) {
    setPaused(tenant, true);
  }

  @Override
  public boolean resume(String tenant) {
    return setPaused(tenant, false);
  }

  @Override
  public long backlogOf(String tenant) {
    var _ = tenantRuleOf(current().partitioning());
    return inspector.backlogWithin(
        queue, group, KeySet.of(TenantRule.rangeOf(Checks.name("A tenant", tenant))));
  }

  @Override
  public void purge(String tenant) {
    Checks.name("A tenant", tenant);
    editor.edit(
        queue,
        this::isThis,
        edit -> {
          Group found = edit.before().group(group);
          var _ = tenantRuleOf(found.partitioning());
          new TenantEdit(edit.tx(), edit.before().id(), found, tenant).purge();
        });
  }

  @Override
  public void mapRegion(String region, int partition) {
    Checks.label("A region", region);
    repartition((current, transactionId) -> {
      if (!(current.rule() instanceof GeoRule geo && geo.atlas() instanceof RegionMap map)) {
        throw notRoutedBy("a map of regions", current);
      }
      checkArgument(
          partition >= 0 && partition <= current.count(),
          "The partition must be from 0 to %s, of which the last is a new one, and not %s.",
          current.count(),
          partition);
      map.pointOf(region)
          .ifPresent(point -> {
            throw new AlreadyExistsException(
                "Region '"
                    + region
                    + "' is already in partition "
                    + current.partitionOf(point)
                    + ".");
          });
      RegionMap larger =
          map.with(
              region, current.rangeOf(Math.min(partition, current.count() - 1)), transactionId);
      Stream<Point> added =
          larger.pointOf(region).filter(_ -> partition == current.count()).stream();
      return Partitioning.at(
          geo.with(larger), Stream.concat(current.bounds().stream(), added).toList());
    });
  }

  @Override
  public long backlogBefore(Instant time) {
    return inspector.backlogWithin(
        queue,
        group,
        TimeRule.between(
            Long.MIN_VALUE,
            timeRuleOf(current().partitioning()).bucketStartOf(StoredRouting.millisOf(time))));
  }

  @Override
  public Instant expireBefore(Instant time) {
    long millis = StoredRouting.millisOf(inspector.checkPast(time));
    return setExpiry((exclusions, nowMillis) ->
        exclusions.withExpiry(nowMillis, millis, exclusions.lifeMillis()));
  }

  @Override
  public void expireAfter(Duration time) {
    long millis = Checks.delay("The life of a bucket", time).toMillis();
    checkArgument(
        millis > 0 || time.isZero(),
        "The life of a bucket must be zero or at least a millisecond, not %s.",
        time);
    setExpiry(
        (exclusions, nowMillis) -> exclusions.withExpiry(nowMillis, Exclusions.NEVER, millis));
  }

  @CanIgnoreReturnValue
  private Instant setExpiry(BiFunction<Exclusions, Long, Exclusions> change) {
    editor.edit(
        queue,
        _ -> false,
        edit -> {
          Group found = edit.before().group(group);
          var _ = timeRuleOf(found.partitioning());
          edit.setExclusions(group, change.apply(found.exclusions(), edit.tx().beganMillis()));
        });
    return skipExpired();
  }

  /**
   * Housekeeping would do it later, but might then get in the way of a worker that has just
   * started. Returns where the oldest bucket that is left starts.
   */
  private Instant skipExpired() {
    try (OpenTransaction tx = services.transactions().begin()) {
      QueueState state = services.catalog().queue(tx, queue);
      Group found = state.group(group);
      Expiry expiry = new Expiry(services.events(), tx, state, found);
      List<Progress> progress = new Catalog(tx).progress(found);
      if (expiry.isOwed(progress)) {
        found
            .partitioning()
            .all()
            .forEach(partition -> expiry.skip(partition, progress.get(partition)));
        try {
          tx.commit();
        } catch (ConflictException _) {
          // Workers are running, and pass those events themselves.
        }
      }
      return Instant.ofEpochMilli(Math.max(Exclusions.NEVER, found.horizonAt(tx.beganMillis())));
    }
  }

  /** Returns whether it was paused before. */
  @CanIgnoreReturnValue
  private boolean setPaused(String tenant, boolean paused) {
    Checks.name("A tenant", tenant);
    return editor.call(
        queue,
        _ -> false,
        edit -> {
          Group found = edit.before().group(group);
          var _ = tenantRuleOf(found.partitioning());
          edit.setExclusions(group, found.exclusions().withPaused(tenant, paused));
          return found.exclusions().pausedTenants().contains(tenant);
        });
  }

  @CanIgnoreReturnValue
  private Partitioning repartition(Change change) {
    return repartition(change, (_, _) -> {});
  }

  /** Returns the partitioning that the group had just before. */
  @CanIgnoreReturnValue
  private Partitioning repartition(Change change, BiConsumer<QueueEdit, Group> then) {
    QueueState state = services.catalog().current(queue);
    Group found = state.group(group);
    Partitioning planned = change.of(found.partitioning(), found.generation());
    if (planned.equals(found.partitioning())) {
      return planned;
    }
    // A change that would be refused must not pause anything.
    var _ = state.withGroup(found.generation(), found.repartitioned(found.generation(), planned));
    try (Pause _ = services.coordinator().pause(found.id(), PATIENCE)) {
      return editor.call(
          queue,
          this::isThis,
          edit -> {
            Partitioning before = edit.before().group(group).partitioning();
            then.accept(edit, edit.repartition(group, change.of(before, edit.tx().id())));
            return before;
          });
    }
  }

  private Rebalance planFor(Partitioning current, Load load) {
    if (load.isEmpty()) {
      throw new RefusedException(
          "Group '"
              + group
              + "' has taken no event and has none left, so there is no load to go by.");
    }
    Partitioning levelled = Leveller.level(current, current.count(), load);
    List<Double> before = load.sharesOf(current);
    List<Double> after = load.sharesOf(levelled);
    boolean moves =
        !(current.rule() instanceof SpreadRule)
            && Collections.max(after) * LEAST_GAIN < Collections.max(before);
    return new Rebalance(
        before, moves ? after : before, new StoredRouting(moves ? levelled : current), moves);
  }

  private Partitioning evenAround(Partitioning current, int count) {
    List<Point> fixed = current.fixedBounds();
    if (count <= fixed.size()) {
      throw new RefusedException(
          "The isolated tenants of group '"
              + group
              + "' take at least "
              + (fixed.size() + 1)
              + " partitions, not "
              + count
              + ". Have some rejoin the others first.");
    }
    return Partitioning.at(
        current.rule(),
        Stream.concat(
                fixed.stream(),
                new Partitioning(current.rule(), count - fixed.size()).bounds().stream())
            .toList());
  }

  private static Partitioning withOwnBounds(
      Partitioning current, TenantRule rule, String tenant, List<Point> own) {
    Stream<Point> others =
        current.bounds().stream()
            .filter(bound -> !TenantRule.isolatedBy(bound).equals(Optional.of(tenant)));
    return Partitioning.at(rule, Stream.concat(others, own.stream()).toList());
  }

  private static TenantRule spreading(TenantRule rule, String tenant, String secondKey) {
    checkArgument(
        !secondKey.equals(rule.key()),
        "The second key must differ from '%s', which names the tenant.",
        secondKey);
    String earlier = rule.secondKeys().get(tenant);
    if (earlier != null && !earlier.equals(secondKey)) {
      throw new RefusedException(
          "Tenant '"
              + tenant
              + "' is ordered by '"
              + earlier
              + "', and that cannot change to '"
              + secondKey
              + "'.");
    } else if (earlier == null && rule.secondKeys().size() == MAX_SPREAD_TENANTS) {
      throw new LimitExceededException(
          "A group may spread at most " + MAX_SPREAD_TENANTS + " tenants by a second key.");
    }
    return earlier == null ? rule.spreading(tenant, secondKey) : rule;
  }

  private TenantRule tenantRuleOf(Partitioning partitioning) {
    if (partitioning.rule() instanceof TenantRule rule) {
      return rule;
    }
    throw notRoutedBy("tenant", partitioning);
  }

  private TimeRule timeRuleOf(Partitioning partitioning) {
    if (partitioning.rule() instanceof TimeRule rule) {
      return rule;
    }
    throw notRoutedBy("time", partitioning);
  }

  private RefusedException notRoutedBy(String model, Partitioning partitioning) {
    return new RefusedException(
        "Group '"
            + group
            + "' is not routed by "
            + model
            + ": it has "
            + new StoredRouting(partitioning)
            + ".");
  }

  private Group current() {
    return services.catalog().current(queue).group(group);
  }

  private boolean isThis(Group other) {
    return other.name().equals(group);
  }
}
