package io.lahar.tx;

import org.jspecify.annotations.Nullable;

/**
 * The base of Lahar's errors. Each direct subclass stands for one next move:
 *
 * <ul>
 *   <li>{@link ConflictException}: run the work again.
 *   <li>{@link TransactionExpiredException}: run it again in less time, or allow it more.
 *   <li>{@link ClusterUnavailableException}: run it again once the cluster is back.
 *   <li>{@link RefusedException}: mend the request or the set-up.
 *   <li>{@link OutcomeUnknownException}: ask how the transaction ended before doing anything else.
 * </ul>
 *
 * <p>When {@code commit} throws any but the last, nothing was committed.
 */
public abstract class LaharException extends RuntimeException {
  LaharException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
