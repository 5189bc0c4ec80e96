package io.lahar.coprocessor;

import com.google.common.base.Ticker;
import io.lahar.tx.internal.client.Cluster;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;

/**
 * Knows that this server still owns its regions.
 *
 * <p>HBase fences a deposed server's writes, but not its reads. One that wakes from a long pause
 * could answer without what was written to its successor, and a consumer would pass those events
 * by. Regions move only when the server's ZooKeeper session has ended, so each answer on that
 * session is good for a part of its timeout.
 */
final class Tenure {
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private final ZooKeeper session;
  private final Ticker ticker;
  private volatile long confirmedAtNanos;
  private CompletableFuture<Boolean> question = CompletableFuture.completedFuture(false);

  Tenure(ZooKeeper session, Ticker ticker) {
    this.session = session;
    this.ticker = ticker;
    confirmedAtNanos = ticker.read() - Long.MAX_VALUE / 2;
  }

  /** Throws unless the server owned its regions at some time during this call. */
  void check() throws IOException {
    long now = ticker.read();
    long goodForNanos = TimeUnit.MILLISECONDS.toNanos(session.getSessionTimeout()) / 2;
    if (now - confirmedAtNanos > goodForNanos / 2) {
      // A busy server asks in good time, and so never waits.
      CompletableFuture<Boolean> answer = ask();
      if (now - confirmedAtNanos > goodForNanos) {
        Cluster.await(answer, PATIENCE);
      }
    }
    if (now - confirmedAtNanos > goodForNanos) {
      throw new IOException(
          "This server cannot confirm its ZooKeeper session, so its regions may have moved.");
    }
  }

  private synchronized CompletableFuture<Boolean> ask() {
    if (question.isDone()) {
      CompletableFuture<Boolean> answer = new CompletableFuture<>();
      long askedAtNanos = ticker.read();
      // Unlike a read, a sync goes to the ensemble's leader.
      session.sync(
          "/",
          (code, path, unused) -> {
            boolean alive = code == KeeperException.Code.OK.intValue();
            if (alive) {
              confirmedAtNanos = askedAtNanos;
            }
            answer.complete(alive);
          },
          null);
      question = answer;
    }
    return question;
  }
}
