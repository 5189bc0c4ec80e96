package io.lahar.tx;

/** The request is past one of Lahar's stated limits, which the message names. */
public final class LimitExceededException extends RefusedException {
  public LimitExceededException(String message) {
    super(message);
  }
}
