package io.lahar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.google.common.base.CharMatcher;
import io.lahar.client.ReceivedEvent;
import java.io.BufferedOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A command's surroundings. Data goes to {@code out}, and everything else to {@code err}. */
record Console(
    InputStream in,
    OutputStream out,
    PrintStream err,
    Map<String, String> environment,
    boolean interactive) {
  private static final int BUFFER_BYTES = 64 << 10;
  private static final CharMatcher CONTROL = CharMatcher.javaIsoControl();

  /** Makes a user's text safe to show: a terminal would obey its control characters. */
  static String plain(String text) {
    return CONTROL.replaceFrom(text, '\uFFFD');
  }

  /** Writes a number with its noun, as in "1 event" and "1200 events". */
  static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  void say(String message) {
    err.println(plain(message));
  }

  void print(String data) throws IOException {
    out.write((data + "\n").getBytes(UTF_8));
    out.flush();
  }

  void printLines(List<String> lines) throws IOException {
    if (!lines.isEmpty()) {
      print(lines.stream().map(Console::plain).collect(Collectors.joining("\n")));
    }
  }

  /** Each byte for byte, and a line feed. */
  void printPayloads(Iterable<? extends ReceivedEvent<byte[]>> events) throws IOException {
    OutputStream buffered = new BufferedOutputStream(out, BUFFER_BYTES);
    for (ReceivedEvent<byte[]> event : events) {
      buffered.write(event.value());
      buffered.write('\n');
    }
    buffered.flush();
  }

  /** An iterator is written as it goes, as an array. */
  void printJson(Object data) throws IOException {
    new ObjectMapper()
        .disable(
            JsonGenerator.Feature.AUTO_CLOSE_TARGET,
            JsonGenerator.Feature.FLUSH_PASSED_TO_STREAM,
            JsonGenerator.Feature.AUTO_CLOSE_JSON_CONTENT)
        .disable(SerializationFeature.WRAP_EXCEPTIONS)
        .writeValue(out, data);
    print("");
  }

  Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
  }

  /** Opens a file, or standard input if it is named "-". */
  InputStream open(Path file) throws IOException {
    if (file.toString().equals("-")) {
      return in;
    }
    if (Files.isDirectory(file)) {
      throw new IOException(file + " is a folder, not a file.");
    }
    return new FileInputStream(file.toFile());
  }
}
