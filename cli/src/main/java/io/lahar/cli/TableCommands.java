package io.lahar.cli;

import com.google.common.collect.Lists;
import io.lahar.client.LaharClient;
import java.io.IOException;
import org.apache.hadoop.hbase.TableName;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** The commands under {@code lahar table}. */
@Command(name = "table", description = "Make your own tables transactional, and plain again.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
final class TableCommands {
  @ParentCommand Lahar lahar;

  @Command(description = "Let transactions use a table. Plain writes to it are then refused.")
  void enable(@Parameters(paramLabel = "TABLE") String table) throws IOException {
    try (LaharClient client = lahar.connect()) {
      client.admin().enableTable(TableName.valueOf(table));
      lahar.console().say("Table " + table + " is enabled for transactions.");
    }
  }

  @Command(description = "Make a table plain again, with its committed data.")
  void disable(@Parameters(paramLabel = "TABLE") String table) throws IOException {
    try (LaharClient client = lahar.connect()) {
      lahar
          .console()
          .say("This waits for the transactions that are open, and then compacts the table...");
      client.admin().disableTable(TableName.valueOf(table));
      lahar.console().say("Table " + table + " is plain.");
    }
  }

  @Command(description = "List the tables that are enabled.")
  void list(@Mixin Format format) throws IOException {
    try (LaharClient client = lahar.connect()) {
      format.printNames(
          lahar.console(),
          Lists.transform(client.admin().listTables(), TableName::getNameAsString));
    }
  }
}
