package io.lahar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.CharMatcher;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** A command's surroundings. Data goes to {@code out}, and everything else to {@code err}. */
record Console(
    InputStream in,
    OutputStream out,
    PrintStream err,
    Map<String, String> environment,
    boolean interactive) {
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

  void printJson(Object data) throws IOException {
    print(new ObjectMapper().writeValueAsString(data));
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
