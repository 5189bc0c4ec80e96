package io.lahar.tx;

import org.jspecify.annotations.Nullable;

/** The cluster stayed out of reach for the client's whole timeout. Nothing was committed. */
public final class ClusterUnavailableException extends LaharException {
  public ClusterUnavailableException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
