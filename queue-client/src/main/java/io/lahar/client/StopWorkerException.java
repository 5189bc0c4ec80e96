package io.lahar.client;

import org.jspecify.annotations.Nullable;

/**
 * A handler throws this when the fault is its own and not an event's. The batch rolls back, no
 * attempt is used, and the worker stops with this error.
 */
public final class StopWorkerException extends RuntimeException {
  public StopWorkerException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
