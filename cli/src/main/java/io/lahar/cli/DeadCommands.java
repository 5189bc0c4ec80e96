package io.lahar.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterators;
import io.lahar.client.DeadLetter;
import io.lahar.client.DeadLetters;
import io.lahar.client.LaharClient;
import io.lahar.client.Routing;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** The commands under {@code lahar dead}. */
@Command(name = "dead", description = "List, show, replay and purge a group's dead letters.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
final class DeadCommands {
  private static final int LETTERS_PER_TABLE = 1_000;
  private static final int SHOWN_CHARS = 60;

  @ParentCommand Lahar lahar;

  /** Which letters a command is about. */
  static final class Choice {
    @Mixin GroupArgument group = new GroupArgument();

    @Parameters(index = "2..*", paramLabel = "ID", description = "As 'lahar dead list' shows them.")
    List<String> ids = new ArrayList<>();

    @Option(names = "--all", description = "Every dead letter of the group.")
    boolean all;

    /** Returns how many there are, or throws if one is unknown. */
    long check(DeadLetters<byte[]> letters) {
      checkArgument(all == ids.isEmpty(), "Give either the ids of dead letters or --all.");
      return all
          ? letters.count()
          : ids.stream().map(id -> letters.get(id).id()).distinct().count();
    }
  }

  @Command(description = "List the dead letters, oldest event first.")
  void list(@Mixin GroupArgument group, @Mixin Format format) throws IOException {
    try (LaharClient client = lahar.connect()) {
      Stream<DeadLetter<byte[]>> letters = lettersOf(client, group).stream();
      if (format.json) {
        lahar
            .console()
            .printJson(letters.map(letter -> EventListings.json(letter, group)).iterator());
        return;
      }
      Iterator<List<List<Object>>> tables =
          Iterators.partition(letters.map(DeadCommands::cells).iterator(), LETTERS_PER_TABLE);
      while (tables.hasNext()) {
        lahar
            .console()
            .printLines(
                Listings.table(
                    List.of("ID", "ATTEMPTS", "DIED", "PAYLOAD", "ERROR"),
                    tables.next(),
                    List::stream));
      }
    }
  }

  @Command(description = "Show dead letters whole, with their errors.")
  void show(@Mixin Choice choice, @Mixin Format format) throws IOException {
    GroupArgument group = choice.group;
    try (LaharClient client = lahar.connect()) {
      DeadLetters<byte[]> letters = lettersOf(client, group);
      var _ = choice.check(letters);
      Iterator<DeadLetter<byte[]>> chosen =
          (choice.all ? letters.stream() : choice.ids.stream().map(letters::get)).iterator();
      while (chosen.hasNext()) {
        DeadLetter<byte[]> letter = chosen.next();
        format.print(
            lahar.console(), EventListings.json(letter, group), EventListings.text(letter, group));
      }
    }
  }

  @Command(description = "Deliver dead letters to their group again, once.")
  void replay(@Mixin Choice choice) throws IOException {
    GroupArgument group = choice.group;
    try (LaharClient client = lahar.connect()) {
      DeadLetters<byte[]> letters = lettersOf(client, group);
      long asked = choice.check(letters);
      long count = asked;
      if (choice.all) {
        count = letters.replayAll();
      } else {
        letters.replay(choice.ids);
      }
      lahar
          .console()
          .say(
              "Replayed "
                  + Console.count(count, "dead letter")
                  + " to "
                  + group
                  + "."
                  + (count < asked
                          && group.summary(client.admin()).routing().model() == Routing.Model.TIME
                      ? " Those of expired buckets stay."
                      : ""));
    }
  }

  @Command(description = "Discard dead letters, and free the keys that they hold.")
  void purge(@Mixin Choice choice, @Mixin Confirmation confirmation) throws IOException {
    GroupArgument group = choice.group;
    try (LaharClient client = lahar.connect()) {
      DeadLetters<byte[]> letters = lettersOf(client, group);
      long count = choice.check(letters);
      if (count > 0) {
        confirmation.require(
            lahar.console(), "Purging discards " + Console.count(count, "dead letter") + ".");
        if (choice.all) {
          count = letters.purgeAll();
        } else {
          letters.purge(choice.ids);
        }
      }
      lahar.console().say("Purged " + Console.count(count, "dead letter") + ".");
    }
  }

  private static DeadLetters<byte[]> lettersOf(LaharClient client, GroupArgument group) {
    return client.deadLetters(group.queue.ref(), group.name);
  }

  private static List<Object> cells(DeadLetter<byte[]> letter) {
    return List.of(
        letter.id(),
        letter.attempts(),
        letter.died().truncatedTo(ChronoUnit.SECONDS),
        Ascii.truncate(
            letter
                    .event()
                    .subscriber()
                    .or(letter.event()::place)
                    .map(name -> "(for " + name + ") ")
                    .orElse("")
                + EventListings.shown(letter.event().value()),
            SHOWN_CHARS,
            "..."),
        Ascii.truncate(letter.error().lines().findFirst().orElse(""), 2 * SHOWN_CHARS, "..."));
  }
}
