package io.lahar.cli;

import com.google.common.base.Ascii;
import io.lahar.client.BadKeyException;
import io.lahar.client.GroupDescription;
import io.lahar.client.GroupOption;
import io.lahar.client.GroupSummary;
import io.lahar.client.LaharAdmin;
import io.lahar.client.LaharClient;
import io.lahar.client.MissingKeyException;
import io.lahar.client.QueueRef;
import io.lahar.client.RetryPolicy;
import io.lahar.client.Routing;
import io.lahar.tx.RefusedException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** The commands under {@code lahar group}. */
@Command(
    name = "group",
    description = "Create, inspect, resize, rebalance, pause, rewind and drop a queue's groups.",
    subcommands = {
      RoutingCommands.Level.class,
      RoutingCommands.SetBounds.class,
      RoutingCommands.Isolate.class,
      RoutingCommands.Rejoin.class,
      RoutingCommands.Purge.class,
      RoutingCommands.MapRegion.class,
      RoutingCommands.Expire.class
    })
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
final class GroupCommands {
  private static final Duration WATCH_INTERVAL = Duration.ofSeconds(1);
  private static final String CLEAR_SCREEN = "\033[H\033[2J";

  @ParentCommand Lahar lahar;

  /** How a new group is set up. */
  static final class Settings {

    @Option(names = "--from-end", description = "Skip the events that the queue already has.")
    boolean fromEnd;

    @Option(
        names = "--force",
        description = "Create it even if recent events do not fit the routing.")
    boolean force;

    GroupOption[] options() {
      return Stream.of(GroupOption.values())
          .filter(option ->
              switch (option) {
                case START_AT_END -> fromEnd;
                case FORCE -> force;
              })
          .toArray(GroupOption[]::new);
    }
  }

  @Command(description = "Create a group, which gets every event of the queue.")
  void create(
      @Mixin GroupArgument group,
      @Mixin RoutingOptions model,
      @Mixin Settings settings,
      @Mixin PolicyOptions policy,
      @Mixin Confirmation confirmation)
      throws IOException {
    Routing routing = model.routing();
    RetryPolicy retries = policy.over(RetryPolicy.DEFAULT);
    try (LaharClient client = lahar.connect()) {
      if (settings.fromEnd && client.admin().listGroups(group.queue.ref()).isEmpty()) {
        long kept = client.admin().describeQueue(group.queue.ref()).backlog();
        if (kept > 0) {
          confirmation.require(
              lahar.console(),
              "Starting the queue's only group at the end discards "
                  + Console.count(kept, "event")
                  + ".");
        }
      }
      client.admin().createGroup(group.queue.ref(), group.name, routing, settings.options());
      if (!retries.equals(RetryPolicy.DEFAULT)) {
        client.admin().setRetryPolicy(group.queue.ref(), group.name, retries);
      }
      lahar.console().say("Created " + group + ": " + routing + ".");
    } catch (MissingKeyException | BadKeyException e) {
      throw new RefusedException(e.getMessage() + " The option for that is --force.", e);
    }
  }

  @Command(description = "List a queue's groups.")
  void list(@Mixin QueueArgument queue, @Mixin Format format) throws IOException {
    try (LaharClient client = lahar.connect()) {
      List<GroupSummary> groups = client.admin().listGroups(queue.ref());
      format.print(
          lahar.console(), groups.stream().map(Listings::json).toList(), Listings.text(groups));
    }
  }

  @Command(
      description =
          "Show each partition's holder, backlog, oldest event, share of the load and hottest keys.")
  void describe(
      @Mixin GroupArgument group,
      @Mixin Format format,
      @Option(names = "--watch", description = "Show it again every second.") boolean watch)
      throws IOException, InterruptedException {
    Console console = lahar.console();
    try (LaharClient client = lahar.connect()) {
      while (true) {
        GroupDescription description = client.admin().describeGroup(group.queue.ref(), group.name);
        if (watch && console.interactive() && !format.json) {
          console.err().print(CLEAR_SCREEN);
          console.err().flush();
        }
        format.print(console, Listings.json(description), Listings.text(description));
        if (!watch) {
          return;
        }
        Thread.sleep(WATCH_INTERVAL.toMillis());
      }
    }
  }

  @Command(description = "Change the number of partitions, live and in key order.")
  void resize(
      @Mixin GroupArgument group,
      @Parameters(index = "2", paramLabel = "N", description = "From 1 to 4096.") int partitions)
      throws IOException {
    try (LaharClient client = lahar.connect()) {
      int before = client.admin().resizeGroup(group.queue.ref(), group.name, partitions);
      String size = Console.count(partitions, "partition");
      lahar
          .console()
          .say(
              before == partitions
                  ? "The " + group + " already has " + size + "."
                  : "Resized " + group + " from " + before + " to " + size + ".");
    }
  }

  @Command(description = "Stop delivering to a group, or one tenant of it, until it is resumed.")
  void pause(@Mixin GroupPart part) throws IOException {
    GroupArgument group = part.group;
    String tenant = part.tenant;
    try (LaharClient client = lahar.connect()) {
      if (tenant == null) {
        client.admin().pauseGroup(group.queue.ref(), group.name);
      } else {
        client.admin().routing(group.queue.ref(), group.name).pause(tenant);
      }
      lahar.console().say("Paused " + part + ".");
    }
  }

  @Command(description = "Deliver to a paused group or tenant again.")
  void resume(@Mixin GroupPart part) throws IOException {
    GroupArgument group = part.group;
    String tenant = part.tenant;
    try (LaharClient client = lahar.connect()) {
      if (tenant == null) {
        client.admin().resumeGroup(group.queue.ref(), group.name);
      } else if (!client.admin().routing(group.queue.ref(), group.name).resume(tenant)) {
        lahar
            .console()
            .say("The " + part + " was not paused. 'lahar group describe' lists those that are.");
        return;
      }
      lahar.console().say("Resumed " + part + ".");
    }
  }

  @Command(description = "Change what a group does with events that fail.")
  void retries(@Mixin GroupArgument group, @Mixin PolicyOptions policy) throws IOException {
    try (LaharClient client = lahar.connect()) {
      RetryPolicy changed = policy.over(group.summary(client.admin()).retries());
      client.admin().setRetryPolicy(group.queue.ref(), group.name, changed);
      lahar.console().say("The " + group + " has " + Listings.text(changed) + ".");
    }
  }

  @Command(description = "Replay or skip events, by putting a group at another place.")
  void rewind(
      @Mixin GroupArgument group,
      @Option(
              names = "--to",
              required = true,
              paramLabel = "TIME|start|end",
              description = "Go on from what was enqueued then, as in 2027-01-31T09:00:00Z.")
          String to,
      @Mixin Confirmation confirmation)
      throws IOException {
    Optional<Instant> time =
        switch (Ascii.toLowerCase(to)) {
          case "end" -> Optional.empty();
          case "start" -> Optional.of(Instant.MIN);
          default -> Optional.of(Times.time(to));
        };
    QueueRef<byte[]> queue = group.queue.ref();
    try (LaharClient client = lahar.connect()) {
      LaharAdmin admin = client.admin();
      long skipped =
          time.map(at -> admin.countSkippedBy(queue, group.name, at))
              .orElseGet(() -> admin.describeGroup(queue, group.name).backlog());
      if (skipped > 0) {
        confirmation.require(
            lahar.console(),
            "This discards "
                + Console.count(skipped, "event")
                + " that "
                + group
                + " has not finished.");
      }
      if (time.isEmpty()) {
        admin.skipToEnd(queue, group.name);
      }
      Optional<Instant> keptSince = time.flatMap(at -> admin.rewindGroup(queue, group.name, at));
      lahar
          .console()
          .say(
              keptSince
                  .map(since ->
                      "Events from before "
                          + since
                          + " are no longer kept, so "
                          + group
                          + " goes on from there. 'lahar queue retain' keeps finished events for longer.")
                  .orElse(
                      "The "
                          + group
                          + " goes on from "
                          + (time.filter(at -> at.isAfter(Instant.MIN)).isPresent()
                              ? to
                              : "the " + to)
                          + "."));
    }
  }

  @Command(description = "Drop a group, so that events are no longer kept for it.")
  void drop(@Mixin GroupArgument group, @Mixin Confirmation confirmation) throws IOException {
    try (LaharClient client = lahar.connect()) {
      GroupDescription description = client.admin().describeGroup(group.queue.ref(), group.name);
      long backlog = description.backlog();
      if (backlog + description.deadLetters() > 0) {
        boolean last = client.admin().listGroups(group.queue.ref()).size() == 1;
        confirmation.require(
            lahar.console(),
            "Dropping "
                + group
                + " discards its place, with "
                + Console.count(backlog, "event")
                + " unfinished"
                + Listings.andDeadLetters(description.deadLetters())
                + "."
                + (last
                    ? " The queue keeps those that it has not set aside for its next group, which may also get some finished ones again."
                    : ""));
      }
      client.admin().dropGroup(group.queue.ref(), group.name);
      lahar.console().say("Dropped " + group + ".");
    }
  }
}
