package io.lahar.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.ImmutableMap;
import io.lahar.client.LaharAdmin;
import io.lahar.client.LaharClient;
import io.lahar.client.Rebalance;
import io.lahar.client.RoutingAdmin;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** The commands under {@code lahar group} that change how one is routed. */
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
final class RoutingCommands {
  private RoutingCommands() {}

  /** Connects, and works on one group's routing. */
  abstract static class OnGroup implements Callable<Integer> {
    @ParentCommand GroupCommands parent;
    @Mixin GroupArgument group;

    abstract void run(LaharAdmin admin, RoutingAdmin routing, Console console) throws IOException;

    @Override
    public final Integer call() throws IOException {
      try (LaharClient client = parent.lahar.connect()) {
        run(
            client.admin(),
            client.admin().routing(group.queue.ref(), group.name),
            parent.lahar.console());
      }
      return 0;
    }

    final String sizeNow(LaharAdmin admin) {
      return "The "
          + group
          + " has "
          + Console.count(group.summary(admin).routing().partitions(), "partition")
          + ".";
    }
  }

  @Command(
      name = "rebalance",
      description = "Move the bounds to even out the measured load, live and in key order.")
  static final class Level extends OnGroup {
    @Mixin Format format;

    @Option(names = "--dry-run", description = "Show before and after, and change nothing.")
    boolean dryRun;

    @Override
    void run(LaharAdmin admin, RoutingAdmin routing, Console console) throws IOException {
      Rebalance plan = dryRun ? routing.planRebalance() : routing.rebalance();
      format.print(
          console,
          ImmutableMap.of(
              "before",
              plan.before(),
              "after",
              plan.after(),
              "moves",
              plan.moves(),
              "applied",
              plan.moves() && !dryRun),
          Listings.table(
              List.of("PARTITION", "BEFORE", "AFTER"),
              ContiguousSet.closedOpen(0, plan.before().size()).asList(),
              p ->
                  Stream.of(
                      p,
                      Listings.percent(plan.before().get(p)),
                      Listings.percent(plan.after().get(p)))));
      String before = Listings.percent(Collections.max(plan.before()));
      console.say(
          !plan.moves()
              ? "The busiest partition has "
                  + before
                  + " of the load, and no other bounds would do better."
              : "The busiest partition "
                  + (dryRun ? "would go" : "went")
                  + " from "
                  + before
                  + " of the load to "
                  + Listings.percent(Collections.max(plan.after()))
                  + "."
                  + (dryRun ? " Nothing was changed." : ""));
    }
  }

  @Command(
      name = "bounds",
      description = "Set the bounds of a group's partitions, live and in key order.")
  static final class SetBounds extends OnGroup {
    @ArgGroup(multiplicity = "1")
    Source source;

    static final class Source {
      @Option(names = "--bounds", split = ",", paramLabel = "VALUE", description = Bounds.HELP)
      List<String> values = new ArrayList<>();

      @Option(
          names = "--like",
          arity = "2",
          paramLabel = "NAME",
          description = "A queue and its group, with which this one is to be co-located.")
      List<String> other = new ArrayList<>();
    }

    @Override
    void run(LaharAdmin admin, RoutingAdmin routing, Console console) {
      routing.setBounds(
          source.other.isEmpty()
              ? Bounds.apply(group.summary(admin).routing(), source.values)
              : GroupArgument.of(source.other.get(0), source.other.get(1))
                  .summary(admin)
                  .routing());
      console.say("Set the bounds. " + sizeNow(admin));
    }
  }

  @Command(
      name = "isolate",
      description = "Give a tenant a partition of its own, or several, live.")
  static final class Isolate extends OnGroup {
    private static final int DEFAULT_PARTITIONS = 4;

    @Parameters(index = "2", paramLabel = "TENANT", description = "The value of the group's key.")
    String tenant;

    @Option(
        names = "--key",
        paramLabel = "KEY",
        description =
            "Spread the tenant by this key. Its events are then in order only by that, for good.")
    @Nullable String key;

    @Option(
        names = "--partitions",
        paramLabel = "N",
        description = "With --key, over how many (default: 4).")
    @Nullable Integer partitions;

    @Override
    void run(LaharAdmin admin, RoutingAdmin routing, Console console) {
      int count = Objects.requireNonNullElse(partitions, key == null ? 1 : DEFAULT_PARTITIONS);
      if (key == null) {
        checkArgument(
            count == 1,
            "A tenant spreads over several partitions only by a second key. Name it with --key.");
        routing.isolate(tenant);
      } else {
        routing.isolate(tenant, key, count);
      }
      console.say(
          "Tenant '"
              + tenant
              + "' has "
              + Console.count(count, "partition")
              + " of its own. "
              + sizeNow(admin));
    }
  }

  @Command(name = "rejoin", description = "Have an isolated tenant share a partition again.")
  static final class Rejoin extends OnGroup {
    @Parameters(index = "2", paramLabel = "TENANT", description = "The value of the group's key.")
    String tenant;

    @Override
    void run(LaharAdmin admin, RoutingAdmin routing, Console console) {
      routing.rejoin(tenant);
      console.say("Tenant '" + tenant + "' shares a partition again. " + sizeNow(admin));
    }
  }

  @Command(
      name = "purge",
      description = "Discard what a group has not finished of one tenant's events.")
  static final class Purge extends OnGroup {
    @Mixin Confirmation confirmation;

    @Option(
        names = "--tenant",
        parameterConsumer = AnyText.class,
        required = true,
        paramLabel = "TENANT",
        description = "The value of the group's key.")
    String tenant;

    @Override
    void run(LaharAdmin admin, RoutingAdmin routing, Console console) throws IOException {
      long events = routing.backlogOf(tenant);
      confirmation.require(
          console,
          "Purging discards "
              + Console.count(events, "new event")
              + " of tenant '"
              + tenant
              + "' in "
              + group
              + ", and any that wait.");
      routing.purge(tenant);
      console.say("Purged tenant '" + tenant + "'.");
    }
  }

  @Command(name = "map", description = "Add a region to a group's map, live.")
  static final class MapRegion extends OnGroup {
    @Parameters(index = "2", paramLabel = "REGION", description = "Its code.")
    String region;

    @Parameters(
        index = "3",
        paramLabel = "N",
        description = "One of the group's partitions, or their number for a new one.")
    int partition;

    @Override
    void run(LaharAdmin admin, RoutingAdmin routing, Console console) {
      routing.mapRegion(region, partition);
      console.say("Region '" + region + "' is in partition " + partition + ". " + sizeNow(admin));
    }
  }

  @Command(
      name = "expire",
      description = "Discard a group's old time buckets, and refuse late events for them.")
  static final class Expire extends OnGroup {
    @Mixin Confirmation confirmation;

    @ArgGroup(multiplicity = "1")
    When when;

    static final class When {
      @Option(
          names = "--before",
          paramLabel = "TIME",
          description = "Those that end by then, as in 2027-01-31T00:00:00Z.")
      @Nullable Instant before;

      @Option(
          names = "--after",
          paramLabel = "DURATION",
          description = "From now on, each so long after it ends, as in 30d; or 0 for never.")
      Duration after = Duration.ZERO;
    }

    @Override
    void run(LaharAdmin admin, RoutingAdmin routing, Console console) throws IOException {
      if (when.before != null) {
        confirmation.require(
            console,
            "This discards "
                + Console.count(routing.backlogBefore(when.before), "new event")
                + " of "
                + group
                + ", and any that wait in those buckets.");
        console.say("The buckets before " + routing.expireBefore(when.before) + " have expired.");
        return;
      }
      if (when.after.isPositive()) {
        confirmation.require(
            console,
            "This discards about "
                + Console.count(routing.backlogBefore(Instant.now().minus(when.after)), "event")
                + " of "
                + group
                + " now, and more whenever a bucket is "
                + Times.text(when.after)
                + " old.");
      }
      routing.expireAfter(when.after);
      console.say(
          when.after.isZero()
              ? "No more buckets expire."
              : "Buckets expire " + Times.text(when.after) + " after they end.");
    }
  }
}
