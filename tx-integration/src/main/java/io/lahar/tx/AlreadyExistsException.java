package io.lahar.tx;

/** A queue or group of that name exists. */
public final class AlreadyExistsException extends RefusedException {
  public AlreadyExistsException(String message) {
    super(message);
  }
}
