package io.lahar.tx.internal.client;

import io.lahar.tx.RefusedException;
import java.util.ArrayList;
import java.util.List;
import org.apache.tephra.Transaction;
import org.apache.tephra.TransactionAware;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The {@link TransactionAware} stores that joined one transaction, and what waits for its commit.
 */
final class Participants {
  private static final Logger LOG = LoggerFactory.getLogger(Participants.class);

  private final List<TransactionAware> joined = new ArrayList<>();
  private final List<Runnable> afterCommit = new ArrayList<>();
  private boolean inDoubt;

  @SuppressWarnings("ReferenceEquality") // Two equal stores are still two stores.
  void join(TransactionAware participant, Transaction transaction) {
    if (joined.stream().noneMatch(other -> other == participant)) {
      participant.startTx(transaction);
      joined.add(participant);
      afterCommit.add(participant::postTxCommit);
    }
  }

  void addAfterCommit(Runnable action) {
    afterCommit.add(action);
  }

  List<byte[]> changes() {
    return joined.stream().flatMap(participant -> participant.getTxChanges().stream()).toList();
  }

  /** Has each write what it buffered. */
  void persist() {
    for (TransactionAware participant : joined) {
      inDoubt = true;
      boolean persisted;
      try {
        persisted = participant.commitTx();
      } catch (Exception e) {
        throw refusal(participant, e);
      }
      if (!persisted) {
        throw refusal(participant, null);
      }
      inDoubt = false;
    }
  }

  /** The transaction has committed whatever happens here, so a failure is only logged. */
  void afterCommit() {
    for (Runnable action : afterCommit) {
      try {
        action.run();
      } catch (RuntimeException e) {
        LOG.warn("An action failed after its transaction had committed", e);
      }
    }
  }

  /** Returns whether all of them surely removed their writes. */
  boolean undo() {
    boolean clean = !inDoubt;
    for (TransactionAware participant : joined) {
      try {
        clean &= participant.rollbackTx();
      } catch (Exception e) {
        LOG.warn("{} could not roll back", participant.getTransactionAwareName(), e);
        clean = false;
      }
    }
    return clean;
  }

  private static RefusedException refusal(TransactionAware participant, @Nullable Exception cause) {
    return new RefusedException(
        participant.getTransactionAwareName()
            + " could not write its changes. Nothing was committed.",
        cause);
  }
}
