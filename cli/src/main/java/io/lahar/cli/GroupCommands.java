package io.lahar.cli;

import io.lahar.client.GroupDescription;
import io.lahar.client.GroupOption;
import io.lahar.client.GroupSummary;
import io.lahar.client.LaharClient;
import io.lahar.client.MissingKeyException;
import io.lahar.client.Routing;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** The commands under {@code lahar group}. */
@Command(name = "group", description = "Create, inspect, resize, pause and drop a queue's groups.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
final class GroupCommands {
  private static final Duration WATCH_INTERVAL = Duration.ofSeconds(1);
  private static final String CLEAR_SCREEN = "\033[H\033[2J";

  @ParentCommand Lahar lahar;

  /** How a new group is set up. */
  static final class Settings {
    @Option(
        names = "--key",
        paramLabel = "KEY",
        description = "Keep events with the same KEY in order.")
    @Nullable String key;

    @Option(names = "--partitions", paramLabel = "N", description = "From 1 to 4096 (default: 16).")
    int partitions = Routing.DEFAULT_PARTITIONS;

    @Option(names = "--from-end", description = "Skip the events that the queue already has.")
    boolean fromEnd;

    @Option(names = "--force", description = "Create it even if recent events lack the key.")
    boolean force;

    Routing routing() {
      return (key == null ? Routing.spread() : Routing.hash(key)).partitions(partitions);
    }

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
      @Mixin GroupArgument group, @Mixin Settings settings, @Mixin Confirmation confirmation)
      throws IOException {
    Routing routing = settings.routing();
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
      lahar.console().say("Created " + group + ": " + routing + ".");
    } catch (MissingKeyException e) {
      throw new MissingKeyException(e.getMessage() + " The option for that is --force.");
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

  @Command(description = "Show each partition's holder, backlog and oldest event.")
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

  @Command(description = "Stop delivering to a group until it is resumed.")
  void pause(@Mixin GroupArgument group) throws IOException {
    try (LaharClient client = lahar.connect()) {
      client.admin().pauseGroup(group.queue.ref(), group.name);
      lahar.console().say("Paused " + group + ".");
    }
  }

  @Command(description = "Deliver to a paused group again.")
  void resume(@Mixin GroupArgument group) throws IOException {
    try (LaharClient client = lahar.connect()) {
      client.admin().resumeGroup(group.queue.ref(), group.name);
      lahar.console().say("Resumed " + group + ".");
    }
  }

  @Command(description = "Drop a group, so that events are no longer kept for it.")
  void drop(@Mixin GroupArgument group, @Mixin Confirmation confirmation) throws IOException {
    try (LaharClient client = lahar.connect()) {
      long backlog = client.admin().describeGroup(group.queue.ref(), group.name).backlog();
      if (backlog > 0) {
        boolean last = client.admin().listGroups(group.queue.ref()).size() == 1;
        confirmation.require(
            lahar.console(),
            "Dropping "
                + group
                + " discards its place, with "
                + Console.count(backlog, "event")
                + " unfinished."
                + (last
                    ? " The queue keeps them for its next group, which may also get some finished ones again."
                    : ""));
      }
      client.admin().dropGroup(group.queue.ref(), group.name);
      lahar.console().say("Dropped " + group + ".");
    }
  }
}
