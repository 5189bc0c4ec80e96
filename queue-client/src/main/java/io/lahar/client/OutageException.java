package io.lahar.client;

/**
 * Tells a worker's error listener that the worker is backing off as a whole. Its cause is the
 * latest failure.
 */
public final class OutageException extends RuntimeException {
  public OutageException(String message, Throwable cause) {
    super(message, cause);
  }
}
