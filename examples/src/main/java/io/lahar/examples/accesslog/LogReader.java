package io.lahar.examples.accesslog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;

/** Splits a log into numbered lines, whatever its line ends, and skips the blank ones. */
final class LogReader {
  /** The rest of a longer line is dropped. It can only be the fields after the request. */
  private static final int MAX_LINE_CHARS = 100_000;

  // Editors put a byte order mark first, and a rotation by truncating leaves a run of zeros.
  private static final CharMatcher PADDING =
      CharMatcher.anyOf("\uFEFF\0").or(CharMatcher.whitespace());

  private final Reader in;
  private long number;
  private boolean afterReturn;
  private boolean ended;

  LogReader(InputStream log) {
    in = new BufferedReader(new InputStreamReader(log, UTF_8));
  }

  /** Returns up to so many lines, and none at the end of the log. */
  List<LogLine> read(int most) throws IOException {
    List<LogLine> lines = new ArrayList<>();
    while (lines.size() < most && !ended) {
      number++;
      String text = readLine();
      if (!text.isEmpty()) {
        lines.add(new LogLine(number, text));
      }
    }
    return lines;
  }

  // BufferedReader.readLine would hold a line of any length.
  private String readLine() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next >= 0; next = in.read()) {
      boolean secondHalf = next == '\n' && afterReturn;
      afterReturn = next == '\r';
      if (afterReturn || (next == '\n' && !secondHalf)) {
        return line.toString();
      }
      if (line.length() < MAX_LINE_CHARS && !(line.isEmpty() && PADDING.matches((char) next))) {
        line.append((char) next);
      }
    }
    ended = true;
    return line.toString();
  }
}
