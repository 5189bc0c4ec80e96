package io.lahar.coprocessor;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Ticker;
import io.lahar.it.support.TestCluster;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.zookeeper.ZooKeeper;
import org.junit.Test;

/** A server that wakes from a pause answers reads only if its ZooKeeper session has lasted. */
public class TenureTest {
  private static final int SESSION_MILLIS = 30_000;

  private final AtomicLong nanos = new AtomicLong();

  @Test
  public void aPauseMustBeFollowedByAnAnswerFromZooKeeper() throws Exception {
    TestCluster cluster = TestCluster.get();
    ZooKeeper session = new ZooKeeper(cluster.zooKeeper(), SESSION_MILLIS, event -> {});
    await().until(() -> session.getState().isConnected());
    Tenure tenure =
        new Tenure(
            session,
            new Ticker() {
              @Override
              public long read() {
                return nanos.get();
              }
            });
    nanos.addAndGet(TimeUnit.MILLISECONDS.toNanos(SESSION_MILLIS));
    await().ignoreExceptions().untilAsserted(tenure::check);

    session.close();
    tenure.check();
    nanos.addAndGet(TimeUnit.MILLISECONDS.toNanos(SESSION_MILLIS));
    assertThatThrownBy(tenure::check)
        .isInstanceOf(IOException.class)
        .hasMessageContaining("may have moved");
  }
}
