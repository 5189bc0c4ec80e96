package io.lahar.it.support;

import static org.awaitility.Awaitility.await;

import com.google.common.base.Suppliers;
import com.google.common.collect.Streams;
import io.lahar.client.LaharClient;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.Coprocessor;
import org.apache.hadoop.hbase.HBaseTestingUtility;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.StartMiniClusterOption;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.awaitility.Awaitility;

/** HDFS, ZooKeeper and two RegionServers, which load Lahar from its jar. All tests share it. */
public final class TestCluster {
  public static final Path ROOT = Path.of(System.getProperty("lahar.root"));
  public static final Path COPROCESSOR_JAR =
      ROOT.resolve("queue-coprocessor/target/lahar-coprocessor.jar");
  private static final Supplier<TestCluster> SHARED = Suppliers.memoize(TestCluster::start);

  // Here, so that they also hold for tests that only start processes.
  static {
    Awaitility.setDefaultTimeout(Duration.ofSeconds(90));
    Awaitility.setDefaultPollInterval(Duration.ofMillis(20));
    Awaitility.doNotCatchUncaughtExceptionsByDefault();
  }

  private final HBaseTestingUtility hbase = new HBaseTestingUtility();

  private TestCluster() {}

  public static TestCluster get() {
    return SHARED.get();
  }

  private static TestCluster start() {
    TestCluster cluster = new TestCluster();
    try {
      cluster.boot();
    } catch (Exception e) {
      throw new IllegalStateException("The test cluster did not start.", e);
    }
    return cluster;
  }

  private void boot() throws Exception {
    Configuration settings = hbase.getConfiguration();
    for (String role : List.of("master", "regionserver")) {
      settings.set("hbase." + role + ".ipc.address", "127.0.0.1");
      settings.setInt("hbase." + role + ".info.port", -1);
    }
    settings.set("hbase.master.hostname", "localhost");
    settings.set("hbase.unsafe.regionserver.hostname", "localhost");
    settings.setInt("hbase.procedure.remote.dispatcher.delay.msec", 5);
    settings.setInt("hbase.regionserver.handler.count", 20);
    settings.setInt("hbase.client.pause", 20);
    settings.setInt("hbase.client.retries.number", 50);
    settings.setInt("hbase.hfile.compaction.discharger.interval", 200);
    settings.setBoolean("hbase.wal.hsync", false);
    settings.set(
        "hbase.coprocessor.region.classes",
        ReadCounter.class.getName() + "|" + Coprocessor.PRIORITY_LOWEST);
    hbase.startMiniCluster(
        StartMiniClusterOption.builder().numRegionServers(2).numDataNodes(1).build());
    admin().balancerSwitch(false, true);
    try (LaharClient lahar = LaharClient.connect(configuration())) {
      lahar.admin().install(COPROCESSOR_JAR, jarFolder());
    }
  }

  public URI jarFolder() throws IOException {
    return hbase.getTestFileSystem().getUri().resolve("/jars");
  }

  public HBaseTestingUtility hbase() {
    return hbase;
  }

  public String zooKeeper() {
    return "127.0.0.1:" + hbase.getZkCluster().getClientPort();
  }

  /** What a user's client would have: HBase's defaults, and where ZooKeeper is. */
  public Configuration configuration() {
    return clientSettings(zooKeeper());
  }

  public static Configuration clientSettings(String zooKeeper) {
    Configuration settings = new Configuration(false);
    settings.addResource("core-default.xml");
    settings.addResource("hbase-default.xml");
    settings.set(HConstants.ZOOKEEPER_QUORUM, zooKeeper);
    return settings;
  }

  public Admin admin() throws IOException {
    return hbase.getAdmin();
  }

  public Connection connection() throws IOException {
    return hbase.getConnection();
  }

  public List<HRegion> regions(TableName table) {
    return hbase.getHBaseCluster().getRegions(table);
  }

  public void flush(TableName table) throws IOException {
    for (HRegion region : regions(table)) {
      region.flush(true);
    }
  }

  /** Flushes, and compacts all files. */
  public void compact(TableName table) throws IOException {
    flush(table);
    for (HRegion region : regions(table)) {
      region.compact(true);
    }
  }

  /** Moves each region of the table to the other server. */
  public void move(TableName table) throws Exception {
    for (HRegionLocation location : connection().getRegionLocator(table).getAllRegionLocations()) {
      ServerName other =
          admin().getRegionServers().stream()
              .filter(server -> !server.equals(location.getServerName()))
              .findAny()
              .orElseThrow();
      hbase.moveRegionAndWait(location.getRegion(), other);
    }
  }

  /** Splits the region that holds the row, at that row. */
  public void split(TableName table, byte[] row) throws Exception {
    RegionInfo parent =
        connection().getRegionLocator(table).getRegionLocation(row, true).getRegion();
    // A region that came of a split cannot split again until it has files of its own.
    await()
        .until(() -> {
          for (HRegion region : regions(table)) {
            if (region.getRegionInfo().equals(parent) && !region.isSplittable()) {
              region.compact(true);
              return false;
            }
          }
          return true;
        });
    admin().splitRegionAsync(parent.getRegionName(), row).get(1, TimeUnit.MINUTES);
  }

  /** Every cell that the table stores, whatever a transaction would see of it. */
  public List<Cell> rawCells(TableName name, Scan scan) throws IOException {
    try (Table table = connection().getTable(name);
        ResultScanner rows = table.getScanner(scan.setRaw(true).readAllVersions())) {
      return Streams.stream(rows).flatMap(row -> row.listCells().stream()).toList();
    }
  }
}
