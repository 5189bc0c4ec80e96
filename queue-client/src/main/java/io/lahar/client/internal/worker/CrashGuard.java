package io.lahar.client.internal.worker;

import com.google.common.collect.Streams;
import io.lahar.client.internal.GroupReader;
import io.lahar.client.internal.TakenEvent;
import io.lahar.storage.waiting.Attempts;
import io.lahar.storage.waiting.PartitionTake;
import io.lahar.storage.waiting.Trial;
import io.lahar.storage.waiting.WaitingRoom;
import io.lahar.tx.internal.client.TransactionClient;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Reads and writes the notes of {@link Probation} for one batch. */
final class CrashGuard {
  private final TransactionClient transactions;
  private final GroupReader reader;
  private final Claim claim;
  private final Map<Integer, Trial> notes = new HashMap<>();

  CrashGuard(TransactionClient transactions, GroupReader reader, Claim claim) {
    this.transactions = transactions;
    this.reader = reader;
    this.claim = claim;
  }

  /**
   * Returns false if some of the events are under suspicion, and must be taken again one by one.
   */
  boolean admits(List<? extends TakenEvent<?>> events) {
    List<PartitionTake> unread =
        reader.takes().stream()
            .filter(take -> !take.taken().isEmpty() && !probationOf(take).isInformed())
            .toList();
    if (!unread.isEmpty()) {
      Streams.forEachPair(
          unread.stream(),
          Trial.findUnended(reader.room(), unread).stream(),
          (take, trial) -> probationOf(take).inform(trial));
    }
    for (TakenEvent<?> event : events) {
      if (event.pending().attempts().has(Attempts.Trait.CRASHED)) {
        probationOf(event.take()).suspect(event.place() + 1);
      }
    }
    return isAlone(events)
        || reader.takes().stream()
            .allMatch(take -> take.taken().isEmpty() || probationOf(take).suspects() == 0);
  }

  boolean isCulprit(TakenEvent<?> event) {
    return probationOf(event.take()).isCulprit(event.pending().event().id());
  }

  /** Makes the notes durable, in a transaction of their own, before the handler gets the events. */
  void leaveNotes(List<? extends TakenEvent<?>> shown) {
    for (PartitionTake take : reader.takes()) {
      if (!take.taken().isEmpty() && probationOf(take).needsNote()) {
        int suspects = Math.max(take.taken().size(), probationOf(take).suspects());
        notes.put(
            take.partition(),
            Trial.of(
                take,
                suspects,
                probationOf(take).suspects() > 0 && isAlone(shown)
                    ? shown.getFirst().pending().event().id()
                    : null));
      }
    }
    change(room -> notes.forEach((partition, trial) -> trial.save(room, partition)));
  }

  /** For a batch that has ended with no commit, and no crash either. */
  void withdrawNotes() {
    change(room -> notes.keySet().forEach(partition -> Trial.erase(room, partition)));
  }

  private void change(Consumer<WaitingRoom> change) {
    if (!notes.isEmpty()) {
      transactions.run(tx -> {
        change.accept(new WaitingRoom(tx, reader.group()));
        return tx;
      });
    }
  }

  private boolean isAlone(List<?> events) {
    return claim.isOnlyOne() && events.size() == 1;
  }

  private Probation probationOf(PartitionTake take) {
    return claim.partition(take.partition()).probation();
  }
}
