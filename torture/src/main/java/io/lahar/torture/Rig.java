package io.lahar.torture;

import io.lahar.client.LaharClient;
import io.lahar.torture.client.Bank;
import io.lahar.torture.client.ClientProcess;
import io.lahar.torture.cluster.Launcher;
import io.lahar.torture.cluster.Node;
import io.lahar.torture.cluster.ProcessCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.RegionLocator;

/** A running cluster with the bank and its clients, and sound connections to it. */
final class Rig implements AutoCloseable {
  static final TableName HOST_TABLE = TableName.valueOf("lahar:transactions");

  private static final int OPERATION_MILLIS = 30_000;

  final Path folder;
  final ProcessCluster cluster;
  final Connection connection;
  final Admin hbase;
  final LaharClient lahar;
  final List<Node> clients = new ArrayList<>();

  Rig(Launcher launcher, Path folder, double transfersPerSecond)
      throws IOException, InterruptedException {
    this.folder = folder;
    cluster = new ProcessCluster(launcher, folder);
    Configuration impatient = new Configuration(cluster.clientSettings());
    impatient.setInt(HConstants.HBASE_CLIENT_OPERATION_TIMEOUT, OPERATION_MILLIS);
    impatient.setInt(HConstants.HBASE_CLIENT_META_OPERATION_TIMEOUT, OPERATION_MILLIS);
    impatient.setInt("hbase.client.sync.wait.timeout.msec", OPERATION_MILLIS);
    connection = ConnectionFactory.createConnection(impatient);
    hbase = connection.getAdmin();
    lahar = LaharClient.connect(cluster.clientSettings());
    lahar
        .admin()
        .install(
            Launcher.ROOT.resolve("queue-coprocessor/target/lahar-coprocessor.jar"),
            cluster.fileSystem().getUri().resolve("/jars"));
    Bank.LIVE.create(hbase, lahar);
    String zooKeeper = cluster.clientSettings().get(HConstants.ZOOKEEPER_QUORUM);
    for (int i = 0; i < ClientProcess.COUNT; i++) {
      clients.add(
          launcher.start(
              "client-" + i,
              256,
              ClientProcess.class,
              zooKeeper,
              i,
              transfersPerSecond / ClientProcess.COUNT));
    }
  }

  ServerName host() throws IOException {
    try (RegionLocator regions = connection.getRegionLocator(HOST_TABLE)) {
      return regions.getRegionLocation(HConstants.EMPTY_START_ROW, true).getServerName();
    }
  }

  /** Lahar's own and the bank's. */
  List<TableName> tables() {
    return Stream.concat(
            Stream.of("transactions", "catalog", "cursors", "events", "waiting", "routing")
                .map(name -> TableName.valueOf("lahar", name)),
            Bank.LIVE.tables().stream())
        .toList();
  }

  @Override
  public void close() throws IOException {
    lahar.close();
    connection.close();
  }
}
