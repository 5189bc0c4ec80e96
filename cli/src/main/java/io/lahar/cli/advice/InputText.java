package io.lahar.cli.advice;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lahar.client.Event;
import io.lahar.tx.LimitExceededException;
import io.lahar.tx.RefusedException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;

/** A file's text. It stops a parser that would gather an endless record. */
final class InputText extends Reader {
  static final int HEAD_CHARS = 256 << 10;
  static final String BYTE_ORDER_MARK = "\uFEFF";

  // Parsers read ahead, and that must not count against the record.
  private static final int READ_AHEAD_CHARS = 8 << 10;

  private final BufferedReader text;
  private long recordLine = 1;
  private int recordChars;

  InputText(InputStream in) {
    text = new BufferedReader(new InputStreamReader(in, UTF_8.newDecoder()));
  }

  /** Drops a byte order mark, and shows the start of the text without using it up. */
  String head() throws IOException {
    text.mark(1);
    if (text.read() != BYTE_ORDER_MARK.charAt(0)) {
      text.reset();
    }
    text.mark(HEAD_CHARS + 1);
    CharBuffer head = CharBuffer.allocate(HEAD_CHARS);
    int read = 0;
    while (head.hasRemaining() && read >= 0) {
      read = text.read(head);
    }
    text.reset();
    return head.flip().toString();
  }

  void startRecord(long line) {
    recordLine = line;
    recordChars = 0;
  }

  RefusedException notUtf8(CharacterCodingException cause) {
    return new RefusedException(
        "The input is not UTF-8 text, on line "
            + recordLine
            + " or later. Save it as UTF-8, which a spreadsheet calls \"CSV UTF-8\".",
        cause);
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    if (recordChars > Event.MAX_PAYLOAD_BYTES + READ_AHEAD_CHARS) {
      throw new LimitExceededException(
          "The record that starts on line "
              + recordLine
              + " is over the limit of 8 MiB. A closing quote or a line end may be missing.");
    }
    int read = text.read(buffer, offset, Math.min(length, READ_AHEAD_CHARS));
    recordChars += Math.max(read, 0);
    return read;
  }

  /** The stream belongs to the caller. */
  @Override
  public void close() {}
}
