package io.lahar.tx;

/** The queue, group or table does not exist. */
public final class NotFoundException extends RefusedException {
  public NotFoundException(String message) {
    super(message);
  }
}
