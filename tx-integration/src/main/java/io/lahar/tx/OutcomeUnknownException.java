package io.lahar.tx;

import org.jspecify.annotations.Nullable;

/**
 * The commit was sent, and the cluster stayed out of reach before it answered. The transaction may
 * have committed: pass {@link #transactionId()} to {@code LaharClient.outcome} before running its
 * work again.
 */
public final class OutcomeUnknownException extends LaharException {
  private final long transactionId;

  public OutcomeUnknownException(long transactionId, @Nullable Throwable cause) {
    super(
        "The outcome of transaction "
            + transactionId
            + " is unknown: its commit got no answer."
            + " Ask for the outcome within "
            + Outcome.WINDOW.toHours()
            + " hours.",
        cause);
    this.transactionId = transactionId;
  }

  public long transactionId() {
    return transactionId;
  }
}
