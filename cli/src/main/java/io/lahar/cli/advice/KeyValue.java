package io.lahar.cli.advice;

import com.google.common.base.Ascii;
import com.google.common.hash.Hashing;

/**
 * A key's value in a bounded size, so that a sketch of such values is bounded too.
 *
 * @param digest tells apart values whose text is cut short or only stands for bytes; else zero
 */
record KeyValue(String text, long digest) {
  static final int MAX_CHARS = 64;

  static KeyValue of(String text, byte[] bytes) {
    return text.length() <= MAX_CHARS ? new KeyValue(text, 0) : describedAs(text, bytes);
  }

  static KeyValue describedAs(String text, byte[] bytes) {
    return new KeyValue(
        Ascii.truncate(text, MAX_CHARS, "..."),
        Hashing.farmHashFingerprint64().hashBytes(bytes).asLong() | 1);
  }

  /** Whether the text is the value itself, and can be an argument of a command. */
  boolean canBeTyped() {
    return digest == 0 && text.indexOf('\0') < 0 && text.indexOf('\uFFFD') < 0;
  }
}
