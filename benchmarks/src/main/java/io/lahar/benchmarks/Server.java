package io.lahar.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Streams;
import io.lahar.embedded.EmbeddedCluster;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;

/**
 * The embedded cluster in a process of its own, on a folder that is deleted afterwards. It survives
 * {@code kill -9} but does not fsync, as a cluster on HDFS does not.
 */
public final class Server implements AutoCloseable {
  private final Path folder = Files.createTempDirectory("lahar-benchmark-");
  private final Process process;
  private final Configuration configuration;

  Server() throws IOException {
    Path conf = Path.of(System.getProperty("lahar.root"), "conf");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("@" + conf.resolve("jvm.options"));
    command.add("@" + conf.resolve("server.options"));
    command.addAll(
        Splitter.on(' ')
            .omitEmptyStrings()
            .splitToList(Strings.nullToEmpty(System.getenv("LAHAR_OPTS"))));
    command.addAll(
        List.of(
            "-cp",
            System.getProperty("java.class.path"),
            Server.class.getName(),
            folder.toString()));
    process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    var _ = process.inputReader(UTF_8).readLine();
    configuration =
        EmbeddedCluster.find(folder)
            .orElseThrow(() -> new IOException("The server did not start."));
  }

  /** Runs until standard input closes, which it does even if the benchmark is killed. */
  public static void main(String[] arguments) throws IOException {
    PrintStream out = System.out;
    System.setOut(System.err);
    Path folder = Path.of(arguments[0]);
    try {
      EmbeddedCluster cluster = EmbeddedCluster.start(folder, Map.of("hbase.wal.hsync", "false"));
      out.println(cluster.address());
      System.in.transferTo(OutputStream.nullOutputStream());
    } finally {
      FileUtils.deleteQuietly(folder.toFile());
      Runtime.getRuntime().halt(0);
    }
  }

  Configuration configuration() {
    return configuration;
  }

  long diskBytes() {
    // Files come and go meanwhile, and this way one that has gone counts as empty.
    return Streams.stream(
            com.google.common.io.Files.fileTraverser()
                .breadthFirst(folder.resolve("hbase").toFile()))
        .mapToLong(File::length)
        .sum();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    FileUtils.deleteQuietly(folder.toFile());
  }
}
