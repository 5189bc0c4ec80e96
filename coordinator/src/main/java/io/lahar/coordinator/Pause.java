package io.lahar.coordinator;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import io.lahar.tx.RefusedException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.apache.zookeeper.Watcher;

/** Keeps a group's workers from starting batches, until it is closed or its process dies. */
public final class Pause implements AutoCloseable {
  private final GroupNode node;
  private final String id = GroupNode.newPauseId();

  private Pause(GroupNode node) {
    this.node = node;
  }

  static Pause take(GroupNode node, Duration patience) {
    Pause pause = new Pause(node);
    try {
      node.add(pause.id);
      pause.awaitRelease(patience);
      return pause;
    } catch (RefusedException e) {
      // A pause only saves work, so an operator who is not among the group's users can do without.
      return pause;
    } catch (RuntimeException e) {
      pause.close();
      throw e;
    }
  }

  @Override
  public void close() {
    node.remove(id);
  }

  private void awaitRelease(Duration patience) {
    Stopwatch waited = Stopwatch.createStarted();
    Semaphore changes = new Semaphore(0);
    Watcher watcher = _ -> changes.release();
    Assignment seen;
    do {
      changes.drainPermits();
      seen = node.read(watcher).live();
    } while (!seen.equals(seen.vacated())
        && waited.elapsed().compareTo(patience) < 0
        && Uninterruptibles.tryAcquireUninterruptibly(changes, patience.minus(waited.elapsed())));
  }
}
