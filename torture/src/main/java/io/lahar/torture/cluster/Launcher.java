package io.lahar.torture.cluster;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Starts the run's JVMs, and starts again any that dies. */
public final class Launcher implements AutoCloseable {
  public static final Path ROOT = Path.of(System.getProperty("lahar.root"));

  private final Path folder;
  private final List<Node> nodes = new CopyOnWriteArrayList<>();
  private final ScheduledExecutorService supervisor = Executors.newSingleThreadScheduledExecutor();

  public Launcher(Path folder) throws IOException {
    this.folder = folder;
    Files.createDirectories(folder.resolve("logs"));
    Files.createDirectories(settingsFolder());
    var _ =
        supervisor.scheduleWithFixedDelay(
            () -> nodes.forEach(Node::restartIfDead), 1, 1, TimeUnit.SECONDS);
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  /** It is first on every JVM's class path. */
  Path settingsFolder() {
    return folder.resolve("conf");
  }

  @CanIgnoreReturnValue
  public Node start(String name, int heapMegabytes, Class<?> main, Object... arguments) {
    List<String> command =
        Lists.newArrayList(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "@" + ROOT.resolve("conf/jvm.options"),
            "-Xmx" + heapMegabytes + "m",
            "-XX:+UseSerialGC",
            // The JVMs are many and short-lived, and the optimising compiler would take the cores.
            "-XX:TieredStopAtLevel=1",
            "-XX:+ExitOnOutOfMemoryError",
            "-Djava.io.tmpdir=" + folder,
            "-Dtorture.node=" + name,
            "-cp",
            settingsFolder() + File.pathSeparator + classPath(),
            main.getName());
    Stream.of(arguments).map(String::valueOf).forEach(command::add);
    Node node =
        new Node(
            name,
            new ProcessBuilder(command).directory(folder.toFile()),
            folder.resolve("logs").resolve(name + ".log"));
    nodes.add(node);
    return node;
  }

  /** Saves what each process is doing, as evidence of a hang. */
  public void dumpThreads() throws IOException, InterruptedException {
    for (Node node : nodes) {
      Files.write(
          folder.resolve("logs").resolve(node.name() + ".threads"), node.diagnose("Thread.print"));
    }
  }

  @Override
  public void close() {
    supervisor.shutdownNow();
    Lists.reverse(nodes).forEach(Node::stop);
  }

  // Without the coprocessor, so that the servers have to load its jar as real ones do.
  private static String classPath() {
    return Splitter.on(File.pathSeparator)
        .splitToStream(System.getProperty("java.class.path"))
        .filter(entry -> !entry.contains("queue-coprocessor"))
        .collect(Collectors.joining(File.pathSeparator));
  }
}
