package io.lahar.cli;

import io.lahar.embedded.EmbeddedCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** Runs the embedded cluster until the process is told to end. */
@Command(
    name = "serve",
    description =
        "Run a durable HBase and ZooKeeper on loopback, with the data in LAHAR_DATA (default: .lahar).")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
final class ServeCommand implements Callable<Integer> {
  private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);

  @ParentCommand Lahar lahar;

  @Option(
      names = "--set",
      paramLabel = "NAME=VALUE",
      description = "Change one of HBase's settings. May be repeated.")
  Map<String, String> settings = new HashMap<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    lahar.refuseClusterOptions();
    Console console = lahar.console();
    Path folder = lahar.dataFolder().toAbsolutePath();
    Path log = ServerLog.writeIn(folder);
    EmbeddedCluster cluster = EmbeddedCluster.start(folder, settings);
    CountDownLatch stopping = new CountDownLatch(1);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(cluster, stopping)));
    console.print("ready: ZooKeeper at " + cluster.address() + ", data in " + folder);

    while (cluster.isRunning() || stopping.getCount() == 0) {
      if (stopping.await(CHECK_INTERVAL.toMillis(), TimeUnit.MILLISECONDS)) {
        return 0;
      }
    }
    throw new IOException("HBase has stopped. The reason is in " + log + ".");
  }

  private void stop(EmbeddedCluster cluster, CountDownLatch stopping) {
    stopping.countDown();
    try {
      cluster.close();
    } catch (IOException e) {
      lahar
          .console()
          .say(
              "lahar: The server did not stop cleanly, and will recover when it starts: "
                  + e.getMessage());
    }
  }
}
