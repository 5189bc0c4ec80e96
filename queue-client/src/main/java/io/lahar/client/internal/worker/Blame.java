package io.lahar.client.internal.worker;

import com.google.common.base.Throwables;
import io.lahar.client.QueueFullException;
import io.lahar.client.StopWorkerException;
import io.lahar.tx.ClusterUnavailableException;
import io.lahar.tx.ConflictException;
import io.lahar.tx.OutcomeUnknownException;
import io.lahar.tx.TransactionExpiredException;
import java.util.Optional;

/** Whose fault it is that a batch failed. */
enum Blame {
  /** Another transaction won. */
  RIVAL,
  /** The cluster, a full queue or the worker's own end. It uses no attempt. */
  SURROUNDINGS,
  EVENT;

  static Blame of(Throwable error) {
    for (Throwable cause : Throwables.getCausalChain(error)) {
      if (cause instanceof ConflictException) {
        return RIVAL;
      } else if (cause instanceof ClusterUnavailableException
          || cause instanceof OutcomeUnknownException
          || cause instanceof TransactionExpiredException
          || cause instanceof QueueFullException
          || cause instanceof StopWorkerException
          || cause instanceof InterruptedException) {
        return SURROUNDINGS;
      }
    }
    return EVENT;
  }

  static Optional<Throwable> stopOf(Throwable error) {
    return Throwables.getCausalChain(error).stream()
        .filter(StopWorkerException.class::isInstance)
        .findFirst();
  }
}
