package io.lahar.torture.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.Streams;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.master.HMaster;
import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** ZooKeeper, HDFS, a master and three RegionServers. */
public final class ProcessCluster {
  private static final int SERVERS = 3;

  private final Configuration clientSettings = new Configuration(false);
  private final URI hdfs = URI.create("hdfs://127.0.0.1:" + freePort());
  private final Path logs;
  private final Node zooKeeper;
  private final Node master;
  private final List<Node> servers;

  public ProcessCluster(Launcher launcher, Path folder) throws IOException, InterruptedException {
    logs = folder.resolve("logs");
    int zooKeeperPort = freePort();
    List.of("core-default.xml", "hbase-default.xml").forEach(clientSettings::addResource);
    clientSettings.set(HConstants.ZOOKEEPER_QUORUM, "127.0.0.1:" + zooKeeperPort);
    writeServerSettings(launcher.settingsFolder(), folder);

    zooKeeper = launcher.start("zookeeper", 256, ZooKeeperProcess.class, zooKeeperPort);
    launcher.start("hdfs", 768, HdfsProcess.class);
    Patience.require(
        "HDFS starts", () -> ((DistributedFileSystem) fileSystem()).getDataNodeStats().length > 0);
    master = launcher.start("master", 768, HMaster.class, "start");
    servers =
        IntStream.rangeClosed(1, SERVERS)
            .mapToObj(i -> launcher.start("server-" + i, 1024, HRegionServer.class, "start"))
            .toList();
    Patience.require("HBase starts", this::hasAllServers);
  }

  /** HBase's defaults, and where ZooKeeper is. */
  public Configuration clientSettings() {
    return clientSettings;
  }

  public FileSystem fileSystem() throws IOException {
    return FileSystem.get(hdfs, clientSettings);
  }

  public Node zooKeeper() {
    return zooKeeper;
  }

  public Node master() {
    return master;
  }

  public List<Node> servers() {
    return servers;
  }

  /** Each start of a server has a new port, which it names in its log. */
  public Node nodeOf(ServerName server) throws IOException {
    for (Node node : servers) {
      try (Stream<String> lines = Files.lines(logs.resolve(node.name() + ".log"), ISO_8859_1)) {
        Optional<String> last =
            Streams.findLast(lines.filter(line -> line.contains("Serving as ")));
        if (last.isPresent() && last.get().contains("Serving as " + server)) {
          return node;
        }
      }
    }
    throw new IOException("No process runs " + server + " any more.");
  }

  private boolean hasAllServers() throws IOException {
    Configuration impatient = new Configuration(clientSettings);
    impatient.setInt(HConstants.HBASE_CLIENT_RETRIES_NUMBER, 1);
    try (Connection connection = ConnectionFactory.createConnection(impatient);
        Admin admin = connection.getAdmin()) {
      return admin.getRegionServers().size() == SERVERS && admin.listNamespaces().length > 0;
    }
  }

  private void writeServerSettings(Path target, Path folder) throws IOException {
    Configuration site = new Configuration(false);
    site.addResource("torture-site.xml");
    site.set("fs.defaultFS", hdfs.toString());
    site.set("hadoop.tmp.dir", folder.resolve("hdfs").toString());
    // A server empties its folder of coprocessor jars when it starts, so each needs its own.
    site.set("hbase.tmp.dir", folder.resolve("tmp-${torture.node}").toString());
    site.set(HConstants.HBASE_DIR, hdfs + "/hbase");
    site.set(HConstants.ZOOKEEPER_QUORUM, clientSettings.get(HConstants.ZOOKEEPER_QUORUM));
    // HDFS will not start without folders for its web pages, which its jar lacks.
    for (String pages : List.of("hdfs", "datanode", "static")) {
      Files.createDirectories(target.resolve("webapps").resolve(pages));
    }
    for (String name : List.of("hdfs-site.xml", "hbase-site.xml")) {
      try (OutputStream out = Files.newOutputStream(target.resolve(name))) {
        site.writeXml(out);
      }
    }
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
