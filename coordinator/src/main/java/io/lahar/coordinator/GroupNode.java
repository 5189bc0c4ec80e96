package io.lahar.coordinator;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.lahar.tx.ClusterUnavailableException;
import io.lahar.tx.RefusedException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.utils.ZKPaths;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.data.Stat;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A group's node in ZooKeeper. Its data is the {@link Assignment}. It has an ephemeral child for
 * each live member and for each pause, and ZooKeeper removes it when the last of them has gone.
 */
final class GroupNode {
  private static final Logger LOG = LoggerFactory.getLogger(GroupNode.class);
  private static final String MEMBER_PREFIX = "member-";
  private static final String PAUSE_PREFIX = "pause-";

  private static final Duration REMOVAL_PATIENCE = Duration.ofSeconds(1);

  /** What the node held when it was read. */
  record View(Assignment stored, int version, Set<String> children) {
    static final View MISSING = new View(Assignment.NONE, 0, Set.of());

    Assignment live() {
      return stored.among(children);
    }

    boolean isPaused() {
      return children.stream().anyMatch(child -> child.startsWith(PAUSE_PREFIX));
    }
  }

  private final CuratorFramework curator;
  private final String path;

  GroupNode(CuratorFramework curator, String path) {
    this.curator = curator;
    this.path = path;
  }

  static String newMemberId() {
    return MEMBER_PREFIX + UUID.randomUUID();
  }

  static String newPauseId() {
    return PAUSE_PREFIX + UUID.randomUUID();
  }

  /** The watcher hears of the next change. */
  View read(Watcher watcher) {
    try {
      // In this order, a member that the assignment names is missing only if it has died.
      Stat stat = new Stat();
      byte[] data = curator.getData().storingStatIn(stat).usingWatcher(watcher).forPath(path);
      List<String> children = curator.getChildren().usingWatcher(watcher).forPath(path);
      Assignment stored = stat.getDataLength() == 0 ? Assignment.NONE : Assignment.decode(data);
      return new View(stored, stat.getVersion(), Set.copyOf(children));
    } catch (KeeperException.NoNodeException e) {
      return View.MISSING;
    } catch (Exception e) {
      throw translate(e);
    }
  }

  /** Does nothing if the node has changed since the view was read, of which its watcher hears. */
  void replace(View seen, Assignment next) {
    try {
      curator.setData().withVersion(seen.version()).forPath(path, next.encode());
    } catch (KeeperException.BadVersionException | KeeperException.NoNodeException e) {
      LOG.debug("Another member changed {} first", path);
    } catch (Exception e) {
      throw translate(e);
    }
  }

  void add(String child) {
    try {
      curator
          .create()
          .creatingParentContainersIfNeeded()
          .withMode(CreateMode.EPHEMERAL)
          .forPath(ZKPaths.makePath(path, child), new byte[0]);
    } catch (KeeperException.NodeExistsException e) {
      LOG.debug("An earlier attempt created {}", child);
    } catch (Exception e) {
      throw translate(e);
    }
  }

  /** Waits a moment, in case the process is about to end. If need be, Curator goes on trying. */
  void remove(String child) {
    try {
      CountDownLatch answered = new CountDownLatch(1);
      curator
          .delete()
          .quietly()
          .guaranteed()
          .inBackground((client, event) -> answered.countDown())
          .forPath(ZKPaths.makePath(path, child));
      var _ = Uninterruptibles.awaitUninterruptibly(answered, REMOVAL_PATIENCE);
    } catch (Exception e) {
      LOG.debug("Could not remove {}; it ends with its session", child, e);
    }
  }

  private RuntimeException translate(Exception error) {
    Throwables.throwIfUnchecked(error);
    if (error instanceof InterruptedException) {
      Thread.currentThread().interrupt();
    }
    String address = curator.getZookeeperClient().getCurrentConnectionString();
    return error instanceof KeeperException.NoAuthException
        ? new RefusedException(
            "ZooKeeper at "
                + address
                + " denies access to "
                + path
                + ". Users who share a group must all be named in each one's "
                + NodeAcls.SETTING
                + ".",
            error)
        : new ClusterUnavailableException(
            "ZooKeeper at " + address + " is out of reach: " + error.getMessage(), error);
  }
}
