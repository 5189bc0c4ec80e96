package io.lahar.cli;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import io.lahar.client.LaharClient;
import io.lahar.client.TransactionSummary;
import io.lahar.tx.Outcome;
import io.lahar.tx.RefusedException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** The commands under {@code lahar tx}. In JSON an id is a string, being too long for a double. */
@Command(name = "tx", description = "List, look up and end transactions.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
final class TransactionCommands {
  @ParentCommand Lahar lahar;

  @Command(description = "List the open transactions, oldest first.")
  void list(@Mixin Format format) throws IOException {
    try (LaharClient client = lahar.connect()) {
      List<TransactionSummary> open = client.admin().listTransactions();
      format.print(
          lahar.console(),
          Lists.transform(
              open,
              tx ->
                  ImmutableMap.of("id", Long.toString(tx.id()), "ageMillis", tx.age().toMillis())),
          Listings.table(
              List.of("ID", "AGE"),
              open,
              tx -> Stream.of(tx.id(), Listings.age(Optional.of(tx.age())))));
    }
  }

  @Command(description = "Say how a transaction stands, such as one whose outcome was unknown.")
  void outcome(@Parameters(paramLabel = "ID") long id, @Mixin Format format) throws IOException {
    try (LaharClient client = lahar.connect()) {
      String outcome = inWords(client.outcome(id));
      format.print(
          lahar.console(),
          ImmutableMap.of("id", Long.toString(id), "outcome", outcome),
          List.of(outcome));
    }
  }

  @Command(description = "End an open transaction, so that it can never commit.")
  void invalidate(@Parameters(paramLabel = "ID") long id) throws IOException {
    try (LaharClient client = lahar.connect()) {
      Outcome outcome = client.admin().invalidateTransaction(id);
      if (outcome != Outcome.NOT_COMMITTED) {
        throw new RefusedException(
            "Transaction " + id + " is not open. Its outcome is: " + inWords(outcome) + ".");
      }
      lahar.console().say("Transaction " + id + " has ended without a commit.");
    }
  }

  private static String inWords(Outcome outcome) {
    return Ascii.toLowerCase(outcome.name()).replace('_', ' ');
  }
}
