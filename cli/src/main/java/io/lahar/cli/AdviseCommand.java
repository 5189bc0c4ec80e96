package io.lahar.cli;

import io.lahar.cli.advice.Advice;
import io.lahar.cli.advice.JsonReport;
import io.lahar.cli.advice.TextReport;
import io.lahar.client.LaharClient;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** Measures the keys of some events, and recommends a routing for them. */
@Command(name = "advise", description = "Recommend a routing for a file of events, or a queue.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
final class AdviseCommand implements Callable<Integer> {
  @ParentCommand Lahar lahar;
  @Spec CommandSpec spec;
  @Mixin Format format;

  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description = "JSON Lines, or CSV with a header. - is standard input. It needs no cluster.")
  @Nullable Path file;

  @Option(
      names = "--queue",
      paramLabel = "QUEUE",
      description = "Sample the oldest events that this queue keeps.")
  @Nullable String queue;

  @Option(
      names = "--key",
      paramLabel = "KEY",
      description = "A column or field to consider (default: all). May be repeated.")
  List<String> keys = new ArrayList<>();

  @Override
  public Integer call() throws IOException {
    Advice advice = advise();
    if (format.json) {
      lahar.console().print(JsonReport.of(advice));
    } else {
      lahar.console().printLines(TextReport.of(advice));
    }
    return 0;
  }

  private Advice advise() throws IOException {
    if (file != null && queue == null) {
      try (InputStream in = lahar.console().open(file)) {
        return Advice.forFile(in, keys);
      }
    }
    if (queue != null && file == null) {
      try (LaharClient client = lahar.connect()) {
        return Advice.forQueue(client.admin(), queue, keys);
      }
    }
    throw new ParameterException(spec.commandLine(), "Give either a FILE or --queue QUEUE.");
  }
}
