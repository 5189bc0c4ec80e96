package io.lahar.client;

import io.lahar.tx.RefusedException;

/** Events lack a key that a group routes on. */
public final class MissingKeyException extends RefusedException {
  public MissingKeyException(String message) {
    super(message);
  }
}
