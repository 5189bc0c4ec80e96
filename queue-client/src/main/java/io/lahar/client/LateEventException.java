package io.lahar.client;

import io.lahar.tx.RefusedException;

/** An event's time lies in a bucket that a group of its queue has expired. */
public final class LateEventException extends RefusedException {
  public LateEventException(String message) {
    super(message);
  }
}
