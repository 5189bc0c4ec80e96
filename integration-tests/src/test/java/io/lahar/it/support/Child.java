package io.lahar.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A process that a test started, and what it has printed. Closing kills it. */
public final class Child implements AutoCloseable {
  private final Process process;
  private final Path out = Files.createTempFile("lahar-test-", ".out");
  private final Path err = Files.createTempFile("lahar-test-", ".err");

  public Child(ProcessBuilder command) throws IOException {
    command.environment().remove("HBASE_CONF_DIR");
    process = command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
  }

  /** Runs a class of the tests in a JVM of its own. */
  public static ProcessBuilder java(Class<?> main, Object... arguments) {
    List<String> command =
        Lists.newArrayList(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "@" + TestCluster.ROOT.resolve("conf/jvm.options"),
            "-Dlahar.root=" + TestCluster.ROOT,
            "-Xmx128m",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            main.getName());
    Stream.of(arguments).map(String::valueOf).forEach(command::add);
    return new ProcessBuilder(command);
  }

  /** Runs {@code scripts/lahar} on a data folder. */
  public static ProcessBuilder lahar(Path data, Object... arguments) {
    ProcessBuilder command =
        new ProcessBuilder(TestCluster.ROOT.resolve("scripts/lahar").toString());
    Stream.of(arguments).map(String::valueOf).forEach(command.command()::add);
    command.environment().put("LAHAR_DATA", data.toString());
    return command;
  }

  public Process process() {
    return process;
  }

  public Path outputFile() {
    return out;
  }

  public List<String> lines() throws IOException {
    return Files.readAllLines(out);
  }

  public String errors() throws IOException {
    return Files.readString(err);
  }

  public void awaitLine(String start) {
    awaitLines(start, 1);
  }

  public void awaitLines(String start, int count) {
    await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> {
          boolean alive = process.isAlive();
          boolean seen = lines().stream().filter(line -> line.startsWith(start)).count() >= count;
          assertThat(seen || alive).as("alive, with errors: %s", errors()).isTrue();
          return seen;
        });
  }

  public int awaitExit() throws InterruptedException {
    assertThat(process.waitFor(4, TimeUnit.MINUTES)).as("the process ends").isTrue();
    return process.exitValue();
  }

  public void assertSucceeds() throws IOException, InterruptedException {
    assertThat(awaitExit()).as("the exit code, with errors: %s", errors()).isZero();
  }

  public void send(String line) throws IOException {
    process.getOutputStream().write((line + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  /** Sends a signal such as STOP, CONT or TERM. */
  public void signal(String name) throws IOException, InterruptedException {
    assertThat(
            new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().waitFor())
        .isZero();
  }

  /** As {@code kill -9}. */
  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() throws IOException {
    kill();
    Files.deleteIfExists(out);
    Files.deleteIfExists(err);
  }
}
