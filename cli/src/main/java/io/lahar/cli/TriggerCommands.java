package io.lahar.cli;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import io.lahar.client.Codec;
import io.lahar.client.LaharClient;
import io.lahar.client.QueueRef;
import io.lahar.client.Trigger;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** The commands under {@code lahar trigger}. */
@Command(name = "trigger", description = "Turn a table's changes into events.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
final class TriggerCommands {
  @ParentCommand Lahar lahar;

  @Command(
      description = "Enqueue each Put and Delete on an enabled table, in the writer's transaction.")
  void create(
      @Parameters(index = "0", paramLabel = "TABLE") String table,
      @Parameters(index = "1", paramLabel = "QUEUE") String queue,
      @Option(names = "--old-values", description = "Add what the changed columns held before.")
          boolean oldValues)
      throws IOException {
    try (LaharClient client = lahar.connect()) {
      client.admin().createTrigger(new Trigger(TableName.valueOf(table), queue, oldValues));
      lahar
          .console()
          .say(
              "Changes to table "
                  + table
                  + " now go to queue '"
                  + queue
                  + "', with the key 'row'.");
    }
  }

  @Command(description = "List the triggers.")
  void list(@Mixin Format format) throws IOException {
    try (LaharClient client = lahar.connect()) {
      List<Trigger> triggers = client.admin().listTriggers();
      format.print(
          lahar.console(),
          Lists.transform(
              triggers,
              trigger ->
                  ImmutableMap.of(
                      "table",
                      trigger.table().getNameAsString(),
                      "queue",
                      trigger.queue(),
                      "oldValues",
                      trigger.oldValues())),
          Listings.table(
              List.of("TABLE", "QUEUE", "OLD VALUES"),
              triggers,
              trigger ->
                  Stream.of(trigger.table(), trigger.queue(), trigger.oldValues() ? "yes" : "no")));
    }
  }

  @Command(description = "Drop a trigger. The events that it has made stay.")
  void drop(
      @Parameters(index = "0", paramLabel = "TABLE") String table,
      @Parameters(index = "1", paramLabel = "QUEUE") String queue)
      throws IOException {
    try (LaharClient client = lahar.connect()) {
      client.admin().dropTrigger(TableName.valueOf(table), QueueRef.of(queue, Codec.bytes()));
      lahar.console().say("Dropped the trigger from table " + table + " to queue '" + queue + "'.");
    }
  }
}
