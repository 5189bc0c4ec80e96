package io.lahar.tx;

/** The transaction lost a race. Nothing was committed, and it is safe to run the work again. */
public final class ConflictException extends LaharException {
  public ConflictException(String message) {
    super(message, null);
  }
}
