package io.lahar.tx;

import org.jspecify.annotations.Nullable;

/** The request cannot succeed as it stands. The message says what to change. */
public class RefusedException extends LaharException {
  public RefusedException(String message) {
    super(message, null);
  }

  public RefusedException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
