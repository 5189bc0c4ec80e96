package io.lahar.torture.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.zookeeper.server.NIOServerCnxnFactory;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;

/**
 * A ZooKeeper server. Each line of its input is a timeout, and expires the sessions that have it.
 */
final class ZooKeeperProcess {
  private static final int TICK_MILLIS = 500;

  private ZooKeeperProcess() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    File data = Files.createDirectories(Path.of("zookeeper")).toFile();
    ZooKeeperServer server = new ZooKeeperServer(data, data, TICK_MILLIS);
    ServerCnxnFactory connections = new NIOServerCnxnFactory();
    connections.configure(
        new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[0])), 0);
    connections.startup(server);
    new BufferedReader(new InputStreamReader(System.in, UTF_8))
        .lines()
        .map(Integer::valueOf)
        .forEach(timeout ->
            Maps.filterValues(
                    Map.copyOf(server.getZKDatabase().getSessionWithTimeOuts()), timeout::equals)
                .keySet()
                .forEach(server::expire));
    Runtime.getRuntime().halt(0);
  }
}
