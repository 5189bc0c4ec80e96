package io.lahar.client;

import io.lahar.tx.RefusedException;

/** The queue's backlog is at its limit. The event can be sent once its groups have caught up. */
public final class QueueFullException extends RefusedException {
  public QueueFullException(String message) {
    super(message);
  }
}
