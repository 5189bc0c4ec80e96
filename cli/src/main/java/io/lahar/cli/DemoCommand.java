package io.lahar.cli;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import io.lahar.embedded.EmbeddedCluster;
import io.lahar.examples.accesslog.AccessLogPipeline;
import io.lahar.examples.accesslog.LogLine;
import io.lahar.examples.accesslog.Report;
import io.lahar.examples.accesslog.SampleLog;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** Runs the access-log example on a cluster that lasts as long as the command. */
@Command(
    name = "demo",
    description =
        "Count the visitors and page views of an Apache access log, on a temporary cluster.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
final class DemoCommand implements Callable<Integer> {
  private static final int TOP_PAGES = 5;
  private static final int SHOWN_CHARS = 100;

  @ParentCommand Lahar lahar;
  @Mixin Format format;

  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description = "A log in the common or combined format. One is made up if left out.")
  @Nullable Path file;

  @Override
  public Integer call() throws IOException, InterruptedException {
    lahar.refuseClusterOptions();
    Console console = lahar.console();
    try (InputStream log = file == null ? SampleLog.open() : console.open(file);
        TemporaryFolder folder = new TemporaryFolder()) {
      console.say("Starting a temporary HBase...");
      try (EmbeddedCluster cluster = EmbeddedCluster.start(folder.path())) {
        Report report = AccessLogPipeline.run(cluster.configuration(), log, console::say);
        for (LogLine line : report.firstRejected()) {
          console.say("Rejected line " + line.number() + ": " + shorten(line.text()));
        }
        format.print(console, json(report), text(report));
      }
    }
    return 0;
  }

  private static Map<String, Object> json(Report report) {
    return ImmutableMap.of(
        "hits",
        report.hits(),
        "rejected",
        report.rejected(),
        "visitors",
        report.visitors(),
        "pages",
        report.pages());
  }

  private static List<String> text(Report report) {
    List<String> lines = new ArrayList<>();
    lines.add(row(report.hits(), "hits"));
    lines.add(row(report.rejected(), "rejected lines"));
    lines.add(row(report.visitors(), "visitors"));
    lines.add(row(report.pages().size(), "pages"));
    lines.add(row(report.failedBatches(), "batches made to fail halfway, and rolled back"));
    if (!report.pages().isEmpty()) {
      lines.add("Most viewed:");
    }
    report.pages().entrySet().stream()
        .limit(TOP_PAGES)
        .forEach(page -> lines.add(row(page.getValue(), shorten(page.getKey()))));
    return lines;
  }

  private static String row(long number, String label) {
    return String.format(Locale.ROOT, "%,10d  %s", number, label);
  }

  private static String shorten(String text) {
    return Ascii.truncate(text, SHOWN_CHARS, "...");
  }
}
