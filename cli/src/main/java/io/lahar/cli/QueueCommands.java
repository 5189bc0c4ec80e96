package io.lahar.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.Longs;
import io.lahar.client.GroupDescription;
import io.lahar.client.LaharClient;
import io.lahar.client.QueueDescription;
import java.io.IOException;
import java.time.Duration;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** The commands under {@code lahar queue}. */
@Command(name = "queue", description = "Create, list, describe, limit, purge and drop queues.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
final class QueueCommands {
  @ParentCommand Lahar lahar;

  @Command(description = "Create a queue.")
  void create(
      @Mixin QueueArgument queue,
      @Option(
              names = "--retention",
              paramLabel = "DURATION",
              defaultValue = "0",
              description = "Keep finished events for so long after they were enqueued.")
          Duration retention)
      throws IOException {
    try (LaharClient client = lahar.connect()) {
      client.admin().createQueue(queue.ref());
      if (retention.isPositive()) {
        client.admin().setRetention(queue.ref(), retention);
      }
      lahar.console().say("Created queue '" + queue.name + "'.");
    }
  }

  @Command(description = "List the queues.")
  void list(@Mixin Format format) throws IOException {
    try (LaharClient client = lahar.connect()) {
      format.printNames(lahar.console(), client.admin().listQueues());
    }
  }

  @Command(description = "Show a queue's groups and their backlogs.")
  void describe(@Mixin QueueArgument queue, @Mixin Format format) throws IOException {
    try (LaharClient client = lahar.connect()) {
      QueueDescription description = client.admin().describeQueue(queue.ref());
      format.print(lahar.console(), Listings.json(description), Listings.text(description));
    }
  }

  @Command(description = "Refuse new events while a group has N or more left.")
  void limit(
      @Mixin QueueArgument queue,
      @Parameters(index = "1", paramLabel = "N|none", description = "The most events, or none.")
          String limit)
      throws IOException {
    Long events = Longs.tryParse(limit);
    checkArgument(
        events != null || limit.equals("none"),
        "The limit must be a whole number or 'none', not '%s'.",
        limit);
    try (LaharClient client = lahar.connect()) {
      if (events == null) {
        client.admin().removeBacklogLimit(queue.ref());
      } else {
        client.admin().limitBacklog(queue.ref(), events);
      }
      lahar.console().say("The backlog limit of queue '" + queue.name + "' is " + limit + ".");
    }
  }

  @Command(description = "Keep finished events, for a rewind or a new group.")
  void retain(
      @Mixin QueueArgument queue,
      @Parameters(
              index = "1",
              paramLabel = "DURATION",
              description = "Counted from their enqueue, as in 7d; or 0.")
          Duration time)
      throws IOException {
    try (LaharClient client = lahar.connect()) {
      client.admin().setRetention(queue.ref(), time);
      lahar
          .console()
          .say("The retention of queue '" + queue.name + "' is " + Times.text(time) + ".");
    }
  }

  @Command(description = "Discard a queue's events. Its groups and their dead letters stay.")
  void purge(@Mixin QueueArgument queue, @Mixin Confirmation confirmation) throws IOException {
    try (LaharClient client = lahar.connect()) {
      QueueDescription description = client.admin().describeQueue(queue.ref());
      if (description.backlog() > 0 || description.retention().isPositive()) {
        confirmation.require(
            lahar.console(),
            "Purging queue '"
                + queue.name
                + "' discards "
                + unfinished(description)
                + (description.retention().isPositive()
                    ? ", and all that it keeps for a replay."
                    : "."));
      }
      client.admin().purgeQueue(queue.ref());
      lahar.console().say("Purged queue '" + queue.name + "'.");
    }
  }

  @Command(description = "Drop a queue, with its groups and events.")
  void drop(@Mixin QueueArgument queue, @Mixin Confirmation confirmation) throws IOException {
    try (LaharClient client = lahar.connect()) {
      QueueDescription description = client.admin().describeQueue(queue.ref());
      long dead = description.groups().stream().mapToLong(GroupDescription::deadLetters).sum();
      if (description.backlog() + dead > 0 || description.retention().isPositive()) {
        confirmation.require(
            lahar.console(),
            "Dropping queue '"
                + queue.name
                + "' discards "
                + unfinished(description)
                + Listings.andDeadLetters(dead)
                + (description.retention().isPositive()
                    ? ", and all that it keeps for a replay."
                    : "."));
      }
      client.admin().dropQueue(queue.ref());
      lahar.console().say("Dropped queue '" + queue.name + "'.");
    }
  }

  private static String unfinished(QueueDescription queue) {
    return queue.groups().isEmpty() || queue.backlog() == 0
        ? Console.count(queue.backlog(), "event")
        : queue.groups().stream()
            .filter(group -> group.backlog() > 0)
            .map(group ->
                Console.count(group.backlog(), "event")
                    + " that group '"
                    + group.summary().name()
                    + "' has not finished")
            .collect(Collectors.joining(", and "));
  }
}
