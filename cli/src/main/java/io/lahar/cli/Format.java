package io.lahar.cli;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** Prints a result for people, or for programs. */
final class Format {
  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  void printNames(Console console, List<String> names) throws IOException {
    print(console, Lists.transform(names, name -> Map.of("name", name)), names);
  }

  void print(Console console, Object asJson, List<String> asText) throws IOException {
    if (json) {
      console.printJson(asJson);
    } else {
      console.printLines(asText);
    }
  }
}
