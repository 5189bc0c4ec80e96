package io.lahar.cli;

import com.google.common.collect.Iterators;
import io.lahar.client.LaharClient;
import io.lahar.client.Transaction;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** The commands under {@code lahar subscription}. */
@Command(
    name = "subscription",
    description = "Say who gets an object's events in a queue's graph groups.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
final class SubscriptionCommands {
  private static final int NAMES_PER_WRITE = 1_000;

  @ParentCommand Lahar lahar;

  /** The queue and the object that a command names first. */
  static final class Subject {
    @Mixin QueueArgument queue = new QueueArgument();

    @Parameters(index = "1", paramLabel = "OBJECT", description = "A value of the groups' key.")
    String object = "";
  }

  /** Some of the object's subscribers. */
  static final class Choice {
    @Mixin Subject subject = new Subject();

    @Parameters(
        index = "2..*",
        arity = "1..*",
        paramLabel = "SUBSCRIBER",
        description = "Any names.")
    List<String> subscribers = new ArrayList<>();
  }

  @Command(description = "Subscribe to an object, in one transaction.")
  void add(@Mixin Choice choice) throws IOException {
    change(
        choice,
        "Subscribed",
        (tx, subscriber) ->
            tx.subscribe(choice.subject.queue.ref(), subscriber, choice.subject.object));
  }

  @Command(description = "End subscriptions to an object, in one transaction.")
  void remove(@Mixin Choice choice) throws IOException {
    change(
        choice,
        "Unsubscribed",
        (tx, subscriber) ->
            tx.unsubscribe(choice.subject.queue.ref(), subscriber, choice.subject.object));
  }

  @Command(description = "List an object's subscribers, in no order.")
  void list(@Mixin Subject subject, @Mixin Format format) throws IOException {
    try (LaharClient client = lahar.connect()) {
      Iterator<String> names =
          client.admin().subscribers(subject.queue.ref(), subject.object).iterator();
      if (format.json) {
        lahar.console().printJson(Iterators.transform(names, name -> Map.of("name", name)));
        return;
      }
      for (Iterator<List<String>> pages = Iterators.partition(names, NAMES_PER_WRITE);
          pages.hasNext(); ) {
        lahar.console().printLines(pages.next());
      }
    }
  }

  private void change(Choice choice, String done, BiConsumer<Transaction, String> change)
      throws IOException {
    try (LaharClient client = lahar.connect()) {
      client.inTransaction(
          tx -> choice.subscribers.forEach(subscriber -> change.accept(tx, subscriber)));
      lahar
          .console()
          .say(done + " " + Console.count(Set.copyOf(choice.subscribers).size(), "name") + ".");
    }
  }
}
