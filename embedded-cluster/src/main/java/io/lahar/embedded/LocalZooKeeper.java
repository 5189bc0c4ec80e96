package io.lahar.embedded;

import com.google.common.net.InetAddresses;
import com.google.common.primitives.Ints;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.zookeeper.server.NIOServerCnxnFactory;
import org.apache.zookeeper.server.PurgeTxnLog;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;

/** A ZooKeeper server on loopback. It keeps its port and its data, so clients outlast a restart. */
final class LocalZooKeeper implements Closeable {
  private static final int TICK_MILLIS = 500;
  private static final int ANY_NUMBER_OF_CLIENTS = 0;
  private static final int ANY_PORT = 0;
  private static final int SNAPSHOTS_KEPT = 3;

  private final ServerCnxnFactory connections;
  private final ZooKeeperServer server;

  private LocalZooKeeper(ServerCnxnFactory connections, ZooKeeperServer server) {
    this.connections = connections;
    this.server = server;
  }

  static LocalZooKeeper start(Path folder) throws IOException {
    File data = Files.createDirectories(folder).toFile();
    ZooKeeperServer server = new ZooKeeperServer(data, data, TICK_MILLIS);
    server.setMaxSessionTimeout(Integer.MAX_VALUE);
    PurgeTxnLog.purge(data, data, SNAPSHOTS_KEPT);
    ServerCnxnFactory connections = bind(folder.resolve("port"));
    try {
      server.startdata();
      List<Long> oldSessions = List.copyOf(server.getZKDatabase().getSessions());
      connections.startup(server);
      // HBase would wait for the sessions of its own dead processes to time out.
      oldSessions.forEach(server::closeSession);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while ZooKeeper was starting.");
    }
    return new LocalZooKeeper(connections, server);
  }

  String address() {
    return "127.0.0.1:" + connections.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    connections.shutdown();
    server.getZKDatabase().close();
  }

  private static ServerCnxnFactory bind(Path portFile) throws IOException {
    Integer lastPort = Files.exists(portFile) ? Ints.tryParse(Files.readString(portFile)) : null;
    ServerCnxnFactory connections;
    try {
      connections = bind(lastPort == null ? ANY_PORT : lastPort);
    } catch (BindException e) {
      connections = bind(ANY_PORT);
    }
    Files.writeString(portFile, Integer.toString(connections.getLocalPort()));
    return connections;
  }

  private static ServerCnxnFactory bind(int port) throws IOException {
    ServerCnxnFactory connections = new NIOServerCnxnFactory();
    connections.configure(
        new InetSocketAddress(InetAddresses.forString("127.0.0.1"), port), ANY_NUMBER_OF_CLIENTS);
    return connections;
  }
}
