package io.lahar.coordinator;

import com.google.common.primitives.Ints;
import io.lahar.tx.internal.Namespace;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.imps.CuratorFrameworkState;
import org.apache.curator.retry.RetryUntilElapsed;
import org.apache.curator.utils.ZKPaths;
import org.apache.hadoop.conf.Configuration;
import org.apache.zookeeper.WatchedEvent;

/** One ZooKeeper session, which opens when it is first needed. Thread-safe. */
public final class Coordinator implements AutoCloseable {
  private static final String ROOT = "/lahar";

  private static final int RETRY_PAUSE_MILLIS = 100;

  private final CuratorFramework curator;
  private final Namespace namespace;

  public Coordinator(
      String ensemble, Namespace namespace, Duration sessionTimeout, Configuration settings) {
    int sessionMillis = Ints.saturatedCast(sessionTimeout.toMillis());
    this.namespace = namespace;
    curator =
        CuratorFrameworkFactory.builder()
            .connectString(ensemble)
            .ensembleTracker(false)
            .aclProvider(new NodeAcls(settings))
            .sessionTimeoutMs(sessionMillis)
            .connectionTimeoutMs(sessionMillis)
            .retryPolicy(new RetryUntilElapsed(sessionMillis, RETRY_PAUSE_MILLIS))
            .build();
  }

  /**
   * The membership is yet to be {@linkplain Membership#start started}.
   *
   * @param duty workers with another one wait until those that came first have left
   */
  public Membership membership(long groupId, String workerName, long duty, Holder holder) {
    return new Membership(curator, nodeOf(groupId), workerName, duty, holder);
  }

  /**
   * Pauses a group, and waits until its workers have ended their batches or the patience runs out.
   */
  public Pause pause(long groupId, Duration patience) {
    return Pause.take(nodeOf(groupId), patience);
  }

  /** The name of the worker on each partition that has one. */
  public Map<Integer, String> holders(long groupId, Shape shape) {
    Assignment assignment = nodeOf(groupId).read(Coordinator::ignore).live().in(shape);
    Map<Integer, String> names = new HashMap<>();
    for (Member member : assignment.members()) {
      assignment.heldBy(member.id()).forEach(partition -> names.put(partition, member.name()));
    }
    return names;
  }

  /** Throws unless workers could join a group. It tries with an id that no group has. */
  public void checkWritable() {
    GroupNode node = nodeOf(ThreadLocalRandom.current().nextLong(Long.MIN_VALUE, 0));
    String child = GroupNode.newPauseId();
    node.add(child);
    node.remove(child);
  }

  @Override
  public synchronized void close() {
    curator.close();
  }

  private synchronized GroupNode nodeOf(long groupId) {
    if (curator.getState() == CuratorFrameworkState.LATENT) {
      curator.start();
    }
    return new GroupNode(curator, ZKPaths.makePath(ROOT, namespace.name(), Long.toString(groupId)));
  }

  private static void ignore(WatchedEvent event) {}
}
