package io.lahar.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import io.lahar.client.BackupSummary;
import io.lahar.client.LaharClient;
import io.lahar.tx.AlreadyExistsException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** Makes and restores backups. */
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
final class BackupCommands {
  private BackupCommands() {}

  /** Makes, lists and deletes backups. */
  @Command(
      name = "backup",
      description = "Back up the queues and the enabled tables at one moment, live.")
  static final class Backup implements Callable<Integer> {
    @ParentCommand Lahar lahar;
    @Mixin Format format;
    @Mixin Confirmation confirmation;

    @Parameters(arity = "0..1", paramLabel = "NAME", description = "The backup's name.")
    @Nullable String name;

    @Option(names = "--list", description = "List the cluster's backups instead.")
    boolean list;

    @Option(names = "--delete", description = "Delete the backup instead.")
    boolean delete;

    @Override
    public Integer call() throws IOException {
      checkArgument(
          list ? name == null && !delete : name != null, "Give either a backup's name or --list.");
      Console console = lahar.console();
      try (LaharClient client = lahar.connect()) {
        if (name == null) {
          print(client.admin().listBackups());
        } else if (delete) {
          confirmation.require(console, "Deleting backup '" + name + "' cannot be undone.");
          client.admin().deleteBackup(name);
          console.say("Deleted backup '" + name + "'.");
        } else {
          client.admin().backup(name);
          console.say(
              "Made backup '" + name + "'. Its HBase snapshots are named lahar-*-" + name + ".");
        }
      }
      return 0;
    }

    private void print(List<BackupSummary> backups) throws IOException {
      format.print(
          lahar.console(),
          Lists.transform(
              backups,
              backup ->
                  ImmutableMap.of("name", backup.name(), "finished", backup.finished().toString())),
          Listings.table(
              List.of("BACKUP", "FINISHED"),
              backups,
              backup -> Stream.of(backup.name(), backup.finished())));
    }
  }

  /** Restores a backup. */
  @Command(
      name = "restore",
      description = "Restore a backup, in place or as a copy in another --namespace.")
  static final class Restore implements Callable<Integer> {
    @ParentCommand Lahar lahar;
    @Mixin Confirmation confirmation;

    @Parameters(paramLabel = "NAME", description = "The backup's name.")
    String name;

    @Override
    public Integer call() throws IOException {
      try (LaharClient client = lahar.connect()) {
        try {
          client.admin().restore(name);
        } catch (AlreadyExistsException e) {
          confirmation.require(lahar.console(), String.valueOf(e.getMessage()));
          client.admin().restoreInPlace(name);
        }
        List<TableName> tables = client.admin().listTables();
        lahar
            .console()
            .say(
                "Restored '"
                    + name
                    + "'"
                    + (tables.isEmpty() ? "." : ", with " + Joiner.on(", ").join(tables) + "."));
      }
      return 0;
    }
  }
}
