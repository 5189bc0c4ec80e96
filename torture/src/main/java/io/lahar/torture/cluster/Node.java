package io.lahar.torture.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** One JVM of the run, which can be killed, frozen and started again. Thread-safe. */
public final class Node {
  private final String name;
  private final ProcessBuilder command;
  private Process process;
  private boolean stopped;

  Node(String name, ProcessBuilder command, Path log) {
    this.name = name;
    this.command =
        command.redirectErrorStream(true).redirectOutput(Redirect.appendTo(log.toFile()));
    process = launch();
  }

  public String name() {
    return name;
  }

  /** As {@code kill -9}. The cluster's supervisor starts it again. */
  public synchronized void kill() {
    process.destroyForcibly().onExit().join();
  }

  public void freezeFor(Duration time) throws IOException, InterruptedException {
    Process frozen = current();
    signal("STOP", frozen);
    try {
      Thread.sleep(time.toMillis());
    } finally {
      signal("CONT", frozen);
    }
  }

  /** Writes a line to its standard input. */
  public void tell(String line) throws IOException {
    OutputStream in = current().getOutputStream();
    in.write((line + "\n").getBytes(UTF_8));
    in.flush();
  }

  /** Kills it for good. */
  public synchronized void stop() {
    stopped = true;
    kill();
  }

  /** Returns what the JDK's {@code jcmd} prints for a diagnostic command. */
  public List<String> diagnose(String question) throws IOException, InterruptedException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    Process asking =
        new ProcessBuilder(jcmd, Long.toString(current().pid()), question)
            .redirectErrorStream(true)
            .start();
    List<String> answer = asking.inputReader(UTF_8).lines().toList();
    asking.waitFor();
    return answer;
  }

  synchronized void restartIfDead() {
    if (!stopped && !process.isAlive()) {
      process = launch();
    }
  }

  private synchronized Process current() {
    return process;
  }

  private Process launch() {
    try {
      return command.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void signal(String signal, Process target)
      throws IOException, InterruptedException {
    if (!target.isAlive()
        || new ProcessBuilder("sh", "-c", "kill -" + signal + " " + target.pid()).start().waitFor()
            != 0) {
      throw new IOException("The process had already ended.");
    }
  }
}
