package io.lahar.tx;

/** Stored or received bytes are damaged, or have a format version that this code does not know. */
public final class FormatException extends RefusedException {
  public FormatException(String message) {
    super(message);
  }

  public FormatException(String message, Throwable cause) {
    super(message, cause);
  }
}
