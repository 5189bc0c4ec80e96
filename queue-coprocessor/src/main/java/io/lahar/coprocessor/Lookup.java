package io.lahar.coprocessor;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Something that a flush would like to know of the cluster, and for which an old answer will do.
 *
 * <p>A flush must not wait long: the server that it asks may itself be waiting for that flush to
 * free some memory.
 */
final class Lookup<T> {
  private static final Logger LOG = LoggerFactory.getLogger(Lookup.class);
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private final String name;
  private final LaharObserver.Hook<T> source;
  private volatile T latest;

  Lookup(String name, T beforeFirstAnswer, LaharObserver.Hook<T> source) {
    this.name = name;
    this.source = source;
    latest = beforeFirstAnswer;
  }

  /** Asks anew, and returns the latest answer that there is after a short wait. */
  T refreshed() {
    Thread asker = new Thread(this::ask, "lahar-lookup");
    asker.setDaemon(true);
    asker.start();
    Uninterruptibles.joinUninterruptibly(asker, PATIENCE);
    return latest;
  }

  T latest() {
    return latest;
  }

  private void ask() {
    try {
      latest = source.run();
    } catch (IOException | RuntimeException e) {
      LOG.warn("Cannot read {}, so flushes and compactions keep more than they need to", name, e);
    }
  }
}
