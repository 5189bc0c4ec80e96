package io.lahar.tx.internal.host;

import io.lahar.tx.internal.IdSet;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.List;

/**
 * The open and invalid transactions that a foreign store has joined. Lahar cannot remove their
 * cells there, so it does not prune them until that store's own cleaner says that it may.
 */
final class Pins {
  private final LongSet ids = new LongOpenHashSet();

  Pins(IdSet atCheckpoint, List<Edit> since) {
    atCheckpoint.stream().forEach(ids::add);
    since.forEach(this::record);
  }

  void record(Edit edit) {
    switch (edit.kind()) {
      case PIN -> ids.add(edit.id());
      case UNPIN, COMMIT, ABORT -> ids.remove(edit.id());
      case BEGIN, INVALIDATE -> {}
    }
  }

  boolean contains(long id) {
    return ids.contains(id);
  }

  IdSet all() {
    return IdSet.of(ids.longStream());
  }
}
