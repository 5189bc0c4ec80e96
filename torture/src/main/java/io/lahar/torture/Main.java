package io.lahar.torture;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.commons.io.FileUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command behind {@code scripts/torture}. */
@Command(
    name = "torture",
    description = "Move money on a cluster of separate processes, break it, and check the result.",
    showDefaultValues = true)
public final class Main implements Callable<Integer> {
  private static final Duration STALL_WORTH_A_LOOK = Duration.ofMinutes(2);

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @Option(names = "--minutes", paramLabel = "M", description = "For how long to cause faults.")
  double minutes = 5;

  @Option(names = "--seed", paramLabel = "S", description = "Chooses the faults and their victims.")
  long seed = 1;

  @Option(names = "--faults", split = ",", paramLabel = "FAULT", description = "Only these kinds.")
  List<Fault> faults = List.of(Fault.values());

  @Option(
      names = "--rate",
      paramLabel = "N",
      description = "The most transfers to order in a second.")
  int rate = Plan.USUAL_RATE;

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Main()).setCaseInsensitiveEnumValuesAllowed(true).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (!(minutes > 0) || rate <= 0) {
      System.err.println("torture: --minutes and --rate must be above zero.");
      return CommandLine.ExitCode.USAGE;
    }
    Path folder = Files.createTempDirectory("lahar-torture-");
    say(
        "Seed "
            + seed
            + ". Logs, histories and data are in "
            + folder
            + " until the run has passed.");
    System.setErr(
        new PrintStream(
            new FileOutputStream(folder.resolve("conductor.log").toFile()), true, UTF_8));
    Report report;
    try {
      report =
          new Plan(Duration.ofMillis((long) (minutes * 60_000)), seed, faults, rate)
              .carryOut(folder, Main::say);
    } catch (IOException | RuntimeException e) {
      say("The run could not be finished: " + Throwables.getStackTraceAsString(e));
      return CommandLine.ExitCode.SOFTWARE;
    }
    say("Faults: " + report.faults());
    say("Money stood still for at most " + report.longestStall().toSeconds() + " s after a fault.");
    if (!report.violations().isEmpty()) {
      say("Violations: " + report.violations() + ". The evidence is in " + folder + ".");
    } else if (report.longestStall().compareTo(STALL_WORTH_A_LOOK) > 0) {
      say("That is long, so the logs stay in " + folder + ".");
    } else {
      FileUtils.deleteDirectory(folder.toFile());
    }
    System.out.println(report.toJson());
    return report.violations().isEmpty() ? CommandLine.ExitCode.OK : CommandLine.ExitCode.SOFTWARE;
  }

  // With the time of day, to match against the servers' logs.
  private static void say(String message) {
    System.out.println(
        LocalTime.now(ZoneId.systemDefault())
                .truncatedTo(ChronoUnit.SECONDS)
                .format(DateTimeFormatter.ISO_LOCAL_TIME)
            + " "
            + message);
  }
}
