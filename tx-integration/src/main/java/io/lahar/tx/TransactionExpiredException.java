package io.lahar.tx;

/** The transaction outlived its time limit or its lease. Nothing was committed. */
public final class TransactionExpiredException extends LaharException {
  public TransactionExpiredException(String message) {
    super(message, null);
  }
}
