package io.lahar.coordinator;

import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import io.lahar.tx.RefusedException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.state.ConnectionState;
import org.apache.curator.framework.state.ConnectionStateListener;
import org.apache.zookeeper.Watcher;

/**
 * Keeps one worker in its group. There is no leader: whenever anything changes, each member reads
 * the assignment, works out the same goal, and makes the moves that are its own to make.
 */
public final class Membership implements AutoCloseable {

  private static final Duration RETRY_PAUSE = Duration.ofMillis(500);
  private static final Duration LONGEST_SLEEP = Duration.ofSeconds(10);

  private final String id = GroupNode.newMemberId();
  private final CuratorFramework curator;
  private final GroupNode node;
  private final String name;
  private final long duty;
  private final Holder holder;
  private final Semaphore changes = new Semaphore(0);
  private final Watcher watcher = _ -> refresh();
  private final ConnectionStateListener sessionListener = (_, state) -> onConnection(state);
  private final AtomicBoolean sessionLost = new AtomicBoolean();
  // The newest go first, so that a worker which keeps restarting moves the same few partitions.
  private final Set<Integer> longestHeldFirst = new LinkedHashSet<>();
  private boolean wasShutOut;
  private volatile boolean closed;

  Membership(CuratorFramework curator, GroupNode node, String name, long duty, Holder holder) {
    this.duty = duty;
    this.curator = curator;
    this.node = node;
    this.name = name;
    this.holder = holder;
  }

  /** Joins the group. It fails if ZooKeeper is out of reach now, and outlasts that later on. */
  public void start() {
    try {
      node.add(id);
    } catch (RuntimeException e) {
      node.remove(id);
      throw e;
    }
    curator.getConnectionStateListenable().addListener(sessionListener);
    Thread thread = new Thread(this::run, "lahar-membership");
    thread.setDaemon(true);
    thread.start();
  }

  /** Says that the holder's answers may have changed. */
  public void refresh() {
    changes.release();
  }

  /** Leaves the group, so that the others take over at once. */
  @Override
  public void close() {
    closed = true;
    curator.getConnectionStateListenable().removeListener(sessionListener);
    node.remove(id);
    refresh();
  }

  private void run() {
    boolean failing = false;
    while (!closed) {
      changes.drainPermits();
      try {
        reconcile();
        failing = false;
      } catch (RuntimeException e) {
        if (!failing && !closed) {
          holder.onFailure(e);
        }
        failing = true;
      }
      var _ =
          Uninterruptibles.tryAcquireUninterruptibly(
              changes, failing ? RETRY_PAUSE : LONGEST_SLEEP);
    }
    // A last round may have joined again while the close was under way.
    node.remove(id);
  }

  private void reconcile() {
    if (sessionLost.getAndSet(false)) {
      var _ = holder.hold(Assignment.NONE.generation(), Set.of(), Set.of());
    }
    GroupNode.View view = node.read(watcher);
    if (!view.children().contains(id)) {
      node.add(id);
      refresh();
      return;
    }
    // Read after the assignment, so that the shape is never the older of the two.
    Shape shape = holder.shape();
    Assignment current =
        view.live()
            .in(shape)
            .with(
                new Member(
                    id, name, isShutOut(view.live()) ? 0 : holder.capacity(), duty, shape.only()));
    Set<Integer> held = current.heldBy(id);
    longestHeldFirst.retainAll(held);
    longestHeldFirst.addAll(held);
    Assignment goal = view.isPaused() ? current.vacated() : current.balanced(longestHeldFirst);
    Set<Integer> due = goal.heldBy(id);
    Set<Integer> released =
        holder.hold(current.generation(), Sets.intersection(held, due), Sets.difference(held, due));
    Assignment next = current.towards(goal, released);
    if (!next.equals(view.stored())) {
      node.replace(view, next);
    }
  }

  // Sharing would leave a part of each partition unserved, and working side by side could starve
  // the slower.
  private boolean isShutOut(Assignment live) {
    Optional<Member> rival =
        live.members().stream().filter(member -> member.shutsOut(id, duty)).findFirst();
    if (rival.isPresent() && !wasShutOut) {
      holder.onFailure(
          new RefusedException(
              "The group's worker "
                  + rival.get().name()
                  + " serves another time range or another second group. This one gets nothing until all like that have stopped."));
    }
    wasShutOut = rival.isPresent();
    return wasShutOut;
  }

  private void onConnection(ConnectionState state) {
    if (state == ConnectionState.LOST) {
      sessionLost.set(true);
    }
    refresh();
  }
}
