package io.lahar.embedded;

import com.google.common.base.Throwables;
import com.google.common.io.Closer;
import com.google.common.util.concurrent.Uninterruptibles;
import io.lahar.client.LaharClient;
import io.lahar.tx.LaharException;
import io.lahar.tx.RefusedException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.LocalHBaseCluster;
import org.apache.hadoop.hbase.master.HMaster;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;

/**
 * A durable HBase and ZooKeeper in this process, with Lahar installed. It listens on loopback, and
 * trusts every local user. The JVM needs the options in {@code conf/jvm.options}.
 */
public final class EmbeddedCluster implements AutoCloseable {
  private static final String SETTINGS = "embedded-hbase-site.xml";

  private static final Duration START_CHECK_INTERVAL = Duration.ofMillis(20);

  private final Closer parts;
  private final LocalHBaseCluster hbase;
  private final String zooKeeper;

  private EmbeddedCluster(Closer parts, LocalHBaseCluster hbase, String zooKeeper) {
    this.parts = parts;
    this.hbase = hbase;
    this.zooKeeper = zooKeeper;
  }

  /**
   * Starts on a folder, new or used before, and returns once Lahar answers.
   *
   * @throws RefusedException if a server is running on that folder
   */
  public static EmbeddedCluster start(Path folder) throws IOException {
    return start(folder, Map.of());
  }

  /** As {@link #start(Path)}, with HBase settings that replace the usual ones. */
  public static EmbeddedCluster start(Path folder, Map<String, String> overrides)
      throws IOException {
    DataFolder data = new DataFolder(folder);
    Closer parts = Closer.create();
    try {
      parts.register(data.lock());
      LocalZooKeeper zooKeeper = parts.register(LocalZooKeeper.start(data.zooKeeper()));
      DefaultMetricsSystem.setMiniClusterMode(true);
      LocalHBaseCluster hbase =
          new LocalHBaseCluster(serverSettings(data, zooKeeper.address(), overrides), 1, 1);
      parts.register(hbase::shutdown);
      startAndAwait(hbase.getMasters().get(0), hbase, HMaster::isActiveMaster);
      startAndAwait(hbase.getRegionServers().get(0), hbase, HMaster::isInitialized);

      EmbeddedCluster cluster = new EmbeddedCluster(parts, hbase, zooKeeper.address());
      cluster.install();
      parts.register(data.publish(zooKeeper.address()));
      return cluster;
    } catch (IOException | RuntimeException e) {
      try (parts) {
        Throwables.throwIfInstanceOf(e, IOException.class);
        Throwables.throwIfInstanceOf(e, LaharException.class);
        throw new IOException("HBase could not start: " + Throwables.getRootCause(e), e);
      }
    }
  }

  /** The client settings for the server that is running on a folder, in any process. */
  public static Optional<Configuration> find(Path folder) throws IOException {
    return new DataFolder(folder).runningServer().map(EmbeddedCluster::clientSettings);
  }

  /** What HBase's and Lahar's clients connect with. */
  public Configuration configuration() {
    return clientSettings(zooKeeper);
  }

  /** ZooKeeper's host and port. */
  public String address() {
    return zooKeeper;
  }

  /** Whether HBase is up. It stops by itself after an error such as a full disk. */
  public boolean isRunning() {
    return !hbase.getLiveRegionServers().isEmpty() && !hbase.getLiveMasters().isEmpty();
  }

  @Override
  public synchronized void close() throws IOException {
    parts.close();
  }

  private void install() {
    try (LaharClient lahar = LaharClient.connect(hbase.getConfiguration())) {
      lahar.admin().install();
      // After a crash, this waits for the regions to replay their logs.
      var _ = lahar.admin().listQueues();
    }
  }

  // HBase's own start would wait for minutes on a server that has already given up.
  private static void startAndAwait(
      Thread server, LocalHBaseCluster hbase, Predicate<HMaster> ready) throws IOException {
    server.start();
    while (!ready.test(hbase.getMaster(0))) {
      if (hbase.getMaster(0).isStopped() || !server.isAlive()) {
        throw new IOException("HBase stopped while it was starting. Its log says why.");
      }
      Uninterruptibles.sleepUninterruptibly(START_CHECK_INTERVAL);
    }
  }

  private static Configuration clientSettings(String zooKeeper) {
    Configuration settings = HBaseConfiguration.create();
    settings.set(HConstants.ZOOKEEPER_QUORUM, zooKeeper);
    return settings;
  }

  // An hbase-site.xml on the class path is for another cluster, and must not steer this one.
  private static Configuration serverSettings(
      DataFolder data, String zooKeeper, Map<String, String> overrides) throws IOException {
    Configuration settings = new Configuration(false);
    List.of("core-default.xml", "hbase-default.xml", SETTINGS).forEach(settings::addResource);
    settings.set(HConstants.ZOOKEEPER_QUORUM, zooKeeper);
    settings.set("hbase.tmp.dir", data.scratch().toString());
    settings.set(HConstants.HBASE_DIR, DurableFileSystem.register(settings, data.hbase()));
    overrides.forEach(settings::set);
    return settings;
  }
}
