package io.lahar.cli;

import static com.google.common.base.Preconditions.checkArgument;

import io.lahar.client.Codec;
import io.lahar.client.LaharAdmin;
import io.lahar.client.LaharClient;
import io.lahar.client.QueueRef;
import io.lahar.tx.LaharException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** Installs and removes Lahar. */
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
final class InstallCommands {
  private InstallCommands() {}

  /** Installs or upgrades. */
  @Command(
      name = "install",
      description = "Install Lahar on a cluster, or upgrade it, with no restart.")
  static final class Install implements Callable<Integer> {
    @ParentCommand Lahar lahar;

    @Option(
        names = "--jar",
        paramLabel = "FILE",
        description = "The coprocessor (default: the one built with this command).")
    Path jar =
        Path.of(
            System.getProperty("lahar.root", "."),
            "queue-coprocessor",
            "target",
            "lahar-coprocessor.jar");

    @Option(
        names = "--jar-dir",
        paramLabel = "URI",
        description = "Where the servers load it from (default: lahar-jars in hbase.rootdir).")
    @Nullable URI folder;

    @Override
    public Integer call() throws IOException {
      Configuration cluster = lahar.findCluster();
      String[] rootSources = cluster.getPropertySources(HConstants.HBASE_DIR);
      checkArgument(
          folder != null
              || Stream.of(rootSources).anyMatch(source -> source.endsWith("hbase-site.xml")),
          "The cluster's hbase-site.xml has no hbase.rootdir, so say with --jar-dir where its servers can read the jar. A 'lahar serve' needs no install.");
      URI target =
          folder != null
              ? folder
              : new org.apache.hadoop.fs.Path(cluster.get(HConstants.HBASE_DIR), "lahar-jars")
                  .toUri();
      try (LaharClient client = lahar.connect()) {
        client.admin().install(jar, target);
      }
      lahar.console().say("Installed. Every region runs the coprocessor from " + target + ".");
      return 0;
    }
  }

  /** Removes Lahar's tables. */
  @Command(name = "uninstall", description = "Remove Lahar from a cluster, with all its queues.")
  static final class Uninstall implements Callable<Integer> {
    @ParentCommand Lahar lahar;
    @Mixin Confirmation confirmation;

    @Override
    public Integer call() throws IOException {
      try (LaharClient client = lahar.connect()) {
        // With a table enabled it is refused, so there is nothing to ask.
        if (client.admin().listTables().isEmpty()) {

          Optional<String> consequence = consequence(client.admin());
          if (consequence.isPresent()) {
            confirmation.require(lahar.console(), consequence.get());
          }
        }
        client.admin().uninstall();
      }
      lahar.console().say("Uninstalled. The coprocessor's jars are left where they were.");
      return 0;
    }

    private static Optional<String> consequence(LaharAdmin admin) {
      try {
        List<String> queues = admin.listQueues();
        long events =
            queues.stream()
                .mapToLong(name -> admin.describeQueue(QueueRef.of(name, Codec.bytes())).backlog())
                .sum();
        return Optional.of(
                "Uninstalling discards "
                    + Console.count(queues.size(), "queue")
                    + ", with a backlog of "
                    + Console.count(events, "event")
                    + ".")
            .filter(_ -> !queues.isEmpty());
      } catch (LaharException e) {
        return Optional.of(
            "Uninstalling discards every queue. Their events cannot be counted: " + e.getMessage());
      }
    }
  }
}
