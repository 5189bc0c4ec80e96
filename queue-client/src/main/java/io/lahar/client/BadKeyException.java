package io.lahar.client;

import io.lahar.tx.RefusedException;

/**
 * A value does not fit the routing of a group: a latitude off the globe, say, or a region that is
 * not mapped.
 */
public final class BadKeyException extends RefusedException {
  public BadKeyException(String message) {
    super(message);
  }
}
