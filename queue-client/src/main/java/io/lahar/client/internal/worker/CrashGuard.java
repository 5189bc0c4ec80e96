package io.lahar.client.internal.worker;

import com.google.common.collect.Streams;
import io.lahar.client.internal.TakenEvent;
import io.lahar.storage.waiting.Attempts;
import io.lahar.storage.waiting.PartitionTake;
import io.lahar.storage.waiting.Trial;
import io.lahar.tx.internal.client.OpenTransaction;
import io.lahar.tx.internal.client.TransactionClient;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Reads and writes the notes of {@link Probation} for one batch. */
final class CrashGuard {
  private final TransactionClient transactions;
  private final Claim claim;
  private final List<PartitionTake> takes;
  private final Map<PartitionTake, Trial> notes = new HashMap<>();

  /** The takes are the batch's. */
  CrashGuard(TransactionClient transactions, Claim claim, List<PartitionTake> takes) {
    this.transactions = transactions;
    this.claim = claim;
    this.takes = takes.stream().filter(take -> !take.taken().isEmpty()).toList();
  }

  /**
   * Returns false if some of the events are under suspicion, and must be taken again one by one.
   */
  boolean admits(List<? extends TakenEvent<?>> events) {
    List<PartitionTake> unread =
        takes.stream().filter(take -> !probationOf(take).isInformed()).toList();
    if (!unread.isEmpty()) {
      Streams.forEachPair(
          unread.stream(),
          Trial.findUnended(unread).stream(),
          (take, trial) -> probationOf(take).inform(trial));
    }
    for (TakenEvent<?> event : events) {
      if (event.pending().attempts().has(Attempts.Trait.CRASHED)) {
        probationOf(event.take()).suspect(event.index() + 1);
      }
    }
    return isAlone(events) || takes.stream().allMatch(take -> probationOf(take).suspects() == 0);
  }

  boolean isCulprit(TakenEvent<?> event) {
    return probationOf(event.take()).isCulprit(event.pending().event().id());
  }

  /** Makes the notes durable, in a transaction of their own, before the handler gets the events. */
  void leaveNotes(List<? extends TakenEvent<?>> shown) {
    for (PartitionTake take : takes) {
      if (probationOf(take).needsNote()) {
        int suspects = Math.max(take.taken().size(), probationOf(take).suspects());
        notes.put(
            take,
            Trial.of(
                take,
                suspects,
                probationOf(take).suspects() > 0 && isAlone(shown)
                    ? shown.getFirst().pending().event().id()
                    : null));
      }
    }
    change(tx -> notes.forEach((take, trial) -> trial.save(take.room().in(tx), take.partition())));
  }

  /** For a batch that has ended with no commit, and no crash either. */
  void withdrawNotes() {
    change(tx -> notes.keySet().forEach(take -> Trial.erase(take.room().in(tx), take.partition())));
  }

  private void change(Consumer<OpenTransaction> change) {
    if (!notes.isEmpty()) {
      transactions.run(tx -> {
        change.accept(tx);
        return tx;
      });
    }
  }

  private boolean isAlone(List<?> events) {
    return claim.isOnlyOne() && events.size() == 1;
  }

  private Probation probationOf(PartitionTake take) {
    return claim.partitionOf(take).probation();
  }
}
