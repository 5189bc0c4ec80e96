package io.lahar.cli;

import io.lahar.client.Finding;
import io.lahar.client.LaharClient;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParentCommand;

/** Checks an installation. */
@Command(
    name = "doctor",
    description = "Check the installation, and say what to do about each fault.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
final class DoctorCommand implements Callable<Integer> {
  @ParentCommand Lahar lahar;
  @Mixin Format format;

  @Override
  public Integer call() throws IOException {
    try (LaharClient client = lahar.connect()) {
      List<Finding> findings = client.admin().diagnose();
      format.print(
          lahar.console(),
          findings,
          Listings.table(
              List.of("CHECK", "RESULT", "DETAIL"),
              findings,
              found -> Stream.of(found.check(), found.ok() ? "ok" : "FAULT", found.detail())));
      return findings.stream().allMatch(Finding::ok) ? 0 : 1;
    }
  }
}
