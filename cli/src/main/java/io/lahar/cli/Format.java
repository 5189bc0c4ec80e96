package io.lahar.cli;

import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Option;

/** Prints a result for people, or for programs. */
final class Format {
  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  void print(Console console, Object asJson, List<String> asText) throws IOException {
    if (json) {
      console.printJson(asJson);
    } else if (!asText.isEmpty()) {
      console.print(asText.stream().map(Console::plain).collect(Collectors.joining("\n")));
    }
  }
}
