package io.lahar.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Throwables;
import io.lahar.client.LaharClient;
import io.lahar.embedded.EmbeddedCluster;
import io.lahar.tx.ClusterUnavailableException;
import io.lahar.tx.RefusedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The root of the commands, which finds the cluster for them. */
@Command(
    name = "lahar",
    description = "A transactional queue inside HBase.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      ServeCommand.class,
      QueueCommands.class,
      GroupCommands.class,
      ProduceCommand.class,
      ConsumeCommand.class,
      WorkCommand.class,
      PeekCommand.class,
      AdviseCommand.class,
      DeadCommands.class,
      TriggerCommands.class,
      SubscriptionCommands.class,
      DemoCommand.class,
      InstallCommands.Install.class,
      InstallCommands.Uninstall.class,
      BackupCommands.Backup.class,
      BackupCommands.Restore.class,
      TableCommands.class,
      TransactionCommands.class,
      DoctorCommand.class
    })
final class Lahar {
  private static final String DATA_VARIABLE = "LAHAR_DATA";
  private static final String CONFIG_VARIABLE = "HBASE_CONF_DIR";
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = "--config",
      paramLabel = "DIR",
      scope = CommandLine.ScopeType.INHERIT,
      description = "Use the cluster that DIR/hbase-site.xml names.")
  @Nullable Path config;

  @Option(
      names = "--namespace",
      paramLabel = "NAME",
      scope = CommandLine.ScopeType.INHERIT,
      description = "The HBase namespace that Lahar is in (default: lahar).")
  @Nullable String namespace;

  private final Console console;

  Lahar(Console console) {
    this.console = console;
  }

  Console console() {
    return console;
  }

  Path dataFolder() {
    return Path.of(console.variable(DATA_VARIABLE).orElse(".lahar"));
  }

  LaharClient connect() throws IOException {
    LaharClient.Builder client = LaharClient.builder(findCluster()).timeout(TIMEOUT);
    return (namespace == null ? client : client.namespace(namespace)).connect();
  }

  /** For commands that run a cluster of their own. */
  void refuseClusterOptions() {
    checkArgument(
        config == null && namespace == null,
        "This command runs its own cluster, so it takes neither --config nor --namespace.");
  }

  Configuration findCluster() throws IOException {
    if (config != null) {
      return load(config);
    }
    Optional<Configuration> embedded = EmbeddedCluster.find(dataFolder());
    Optional<String> configured = console.variable(CONFIG_VARIABLE);
    if (configured.isEmpty()) {
      return embedded.orElseThrow(() ->
          new ClusterUnavailableException(
              "No server is running on "
                  + dataFolder()
                  + " ("
                  + DATA_VARIABLE
                  + "). Start one with 'lahar serve', or name a cluster with --config DIR or "
                  + CONFIG_VARIABLE
                  + ".",
              null));
    }
    if (embedded.isPresent() || console.variable(DATA_VARIABLE).isPresent()) {
      throw new RefusedException(
          "Both "
              + DATA_VARIABLE
              + " ("
              + dataFolder()
              + ") and "
              + CONFIG_VARIABLE
              + " ("
              + configured.get()
              + ") name a cluster. Choose one with --config DIR, or unset the other.");
    }
    return load(Path.of(configured.get()));
  }

  // Without the file, HBase would try whatever listens on this machine's usual ZooKeeper port.
  private static Configuration load(Path folder) throws IOException {
    Path hbaseSite = folder.resolve("hbase-site.xml");
    if (!Files.isRegularFile(hbaseSite)) {
      throw new NoSuchFileException(hbaseSite.toString());
    }
    Configuration settings = HBaseConfiguration.create();
    for (Path file :
        List.of(folder.resolve("core-site.xml"), folder.resolve("hdfs-site.xml"), hbaseSite)) {
      if (Files.exists(file)) {
        try {
          settings.addResource(file.toUri().toURL());
          var _ = settings.size();
        } catch (RuntimeException e) {
          throw new IOException(
              "Cannot read "
                  + file
                  + ": "
                  + String.valueOf(Throwables.getRootCause(e).getMessage()).replace('\n', ' '),
              e);
        }
      }
    }
    return settings;
  }
}
