package io.lahar.coprocessor;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Repeats a piece of housekeeping on a thread of its own, and outlasts its failures. */
final class Chore implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Chore.class);

  /** One round of the work. */
  interface Round {
    /** Returns how long to pause before the next. */
    Duration run() throws IOException;
  }

  private final CountDownLatch closed = new CountDownLatch(1);

  /** The first round, and the one after a failure, come after the usual pause. */
  Chore(String name, Duration usualPause, Round round) {
    Thread thread = new Thread(() -> repeat(name, usualPause, round), "lahar-" + name);
    thread.setDaemon(true);
    thread.start();
  }

  /** A pause that keeps a chore to a fiftieth of the time. */
  static Duration restAfter(Stopwatch work, Duration least) {
    return Comparators.max(least, work.elapsed().multipliedBy(50));
  }

  @Override
  public void close() {
    closed.countDown();
  }

  private void repeat(String name, Duration usualPause, Round round) {
    Duration pause = usualPause;
    boolean failing = false;
    while (!Uninterruptibles.awaitUninterruptibly(closed, pause)) {
      try {
        pause = round.run();
        failing = false;
      } catch (IOException | RuntimeException e) {
        if (!failing && closed.getCount() > 0) {
          LOG.warn("Lahar's {} failed, and will try until it works", name, e);
        }
        pause = usualPause;
        failing = true;
      }
    }
  }
}
