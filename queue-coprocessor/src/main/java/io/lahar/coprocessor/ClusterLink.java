package io.lahar.coprocessor;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.EvictionHolds;
import io.lahar.storage.catalog.Floors;
import io.lahar.tx.internal.IdSet;
import io.lahar.tx.internal.InvalidList;
import io.lahar.tx.internal.Namespace;
import io.lahar.tx.internal.Snapshot;
import io.lahar.tx.internal.client.ClientSettings;
import io.lahar.tx.internal.client.Cluster;
import io.lahar.tx.internal.client.HostClient;
import io.lahar.tx.internal.client.OpenTransaction;
import io.lahar.tx.internal.client.TransactionClient;
import io.lahar.tx.internal.protocol.Reply;
import io.lahar.tx.internal.protocol.Request;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.regionserver.RegionServerServices;
import org.apache.zookeeper.ZooKeeper;
import org.jspecify.annotations.Nullable;

/**
 * A client of Lahar for the coprocessors, shared by one installation's regions on one server.
 *
 * <p>It connects on first use and gives up quickly, so that a flush never waits long for a region
 * that is away.
 */
final class ClusterLink {
  private static final Duration TIMEOUT = Duration.ofSeconds(3);
  private static final Duration LEASE = Duration.ofSeconds(30);
  private static final Duration MAX_TRANSACTION_TIME = Duration.ofMinutes(1);

  private record Key(ServerName server, Namespace namespace) {}

  /** Which transactions have ended, and which of those did not commit. */
  record HostView(Snapshot snapshot, long seenByAll, InvalidList invalid) {
    static final HostView UNKNOWN = new HostView(Snapshot.NOTHING, 0, InvalidList.UNKNOWN);
  }

  private static final Map<Key, ClusterLink> LINKS = new HashMap<>();

  private final Key key;
  private final Tenure tenure;
  private final Configuration configuration = new Configuration(false);
  private final AtomicReference<Snapshot> ended = new AtomicReference<>(Snapshot.NOTHING);
  private final Lookup<HostView> view =
      new Lookup<>("the transactions' state", HostView.UNKNOWN, this::askHost);
  private final Lookup<Floors> floors =
      new Lookup<>(
          "the queues' floors", Floors.UNKNOWN, () -> client().run(ClusterLink::readFloors));
  private final Semaphore probe = new Semaphore(1);
  private volatile boolean hostIsAway;
  private @Nullable TransactionClient client;
  private boolean closed;
  private int users;

  private ClusterLink(Key key, Configuration regionSettings, ZooKeeper serversSession) {
    tenure = new Tenure(serversSession, Ticker.systemTicker());
    this.key = key;
    HBaseConfiguration.merge(configuration, regionSettings);
  }

  static ClusterLink acquire(
      RegionServerServices server, Configuration settings, Namespace namespace) {
    ZooKeeper session = server.getZooKeeper().getRecoverableZooKeeper().getZooKeeper();
    synchronized (LINKS) {
      ClusterLink link =
          LINKS.computeIfAbsent(
              new Key(server.getServerName(), namespace),
              key -> new ClusterLink(key, settings, session));
      link.users++;
      return link;
    }
  }

  void release() {
    synchronized (LINKS) {
      if (--users > 0) {
        return;
      }
      LINKS.remove(key);
    }
    close();
  }

  synchronized TransactionClient client() throws IOException {
    if (closed) {
      throw new IOException("The region is closing.");
    }
    if (client == null) {
      // A handler may wait for the host, so the host must not need a handler of the same pool.
      ClientSettings settings =
          new ClientSettings(
              key.namespace(), TIMEOUT, LEASE, MAX_TRANSACTION_TIME, HConstants.ADMIN_QOS);
      client = new TransactionClient(Cluster.connect(configuration, settings));
    }
    return client;
  }

  Tenure tenure() {
    return tenure;
  }

  Lookup<HostView> view() {
    return view;
  }

  Lookup<Floors> floors() {
    return floors;
  }

  /** Asks the host. While it is away only one handler waits for it, so other tables keep theirs. */
  HostView currentView() throws IOException {
    if (!hostIsAway) {
      return askHost();
    }
    if (!probe.tryAcquire()) {
      throw new IOException("Lahar's transaction host is out of reach.");
    }
    try {
      return askHost();
    } finally {
      probe.release();
    }
  }

  /** The invalid ids of the given version or a later one. It asks the host only if it must. */
  IdSet invalidIds(long version) throws IOException {
    InvalidList known = client().host().invalid();
    InvalidList invalid = known.version() >= version ? known : currentView().invalid();
    if (invalid.version() < version) {
      throw new IOException("The transaction host that answered is out of date.");
    }
    return invalid.ids();
  }

  /** Whether the host has told this server that the transaction has ended. */
  boolean knowsEnded(long id) {
    return requireNonNull(ended.get()).hasEnded(id);
  }

  private HostView askHost() throws IOException {
    try {
      HostClient host = client().host();
      Reply.State state = host.send(new Request.GetState(), Reply.State.class);
      hostIsAway = false;
      ended.accumulateAndGet(state.snapshot(), Snapshot::union);
      return new HostView(state.snapshot(), state.seenByAll(), host.invalid());
    } catch (RuntimeException e) {
      hostIsAway = true;
      throw LaharObserver.asIoException(e);
    }
  }

  // The commit that follows shows that the transaction was live, and so saw every queue.
  private static Floors readFloors(OpenTransaction tx) {
    if (new EvictionHolds(tx).isAnyInForce()) {
      return Floors.UNKNOWN;
    }
    Catalog.Listing listing = new Catalog(tx).list();
    // The layouts of a record that cannot be read must not pass for retired ones.
    return new Floors(
        listing.damaged().isEmpty() ? tx.snapshot() : Snapshot.NOTHING,
        tx.invalid(),
        listing.queues());
  }

  private synchronized void close() {
    closed = true;
    if (client != null) {
      client.close();
    }
  }
}
