package io.lahar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ObjectArrays;
import com.google.common.collect.Streams;
import io.lahar.cli.CommandTest.Run;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Runs {@code lahar advise} with no cluster to find. Input and output are UTF-8. */
abstract class FileAdviceTest {
  static Run run(InputStream in, String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int exitCode =
        Main.run(
            new Console(in, out, new PrintStream(err, true, UTF_8), Map.of(), false),
            ObjectArrays.concat("advise", arguments));
    return new Run(exitCode, out.toString(UTF_8), err.toString(UTF_8));
  }

  static Run advise(String input, String... options) {
    return run(new ByteArrayInputStream(input.getBytes(UTF_8)), ObjectArrays.concat("-", options));
  }

  static JsonNode json(String input, String... options) throws IOException {
    return advise(input, ObjectArrays.concat(options, "--json")).json();
  }

  static String table(String header, int rows, IntFunction<String> row) {
    return IntStream.range(0, rows)
        .mapToObj(row)
        .collect(Collectors.joining("\n", header + "\n", "\n"));
  }

  static List<String> texts(JsonNode array) {
    return Streams.stream(array).map(JsonNode::asText).toList();
  }

  static String warnings(JsonNode advice) {
    return String.join("\n", texts(advice.get("warnings")));
  }
}
