package io.lahar.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Suppliers;
import com.google.common.collect.ObjectArrays;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.lahar.embedded.EmbeddedCluster;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.junit.Rule;
import org.junit.rules.TemporaryFolder;
import org.junit.rules.Timeout;

/** Runs commands in this JVM, against an embedded cluster that all the tests share. */
public abstract class CommandTest {
  private static final Supplier<Path> DATA = Suppliers.memoize(CommandTest::startCluster);
  private static final AtomicInteger NAMES = new AtomicInteger();

  /** What a command did. Its output is read as one character for each byte. */
  record Run(int exitCode, String out, String err) {
    @CanIgnoreReturnValue
    Run assertSucceeded() {
      assertThat(exitCode).as(err).isZero();
      return this;
    }

    void assertFailedWith(String... words) {
      assertThat(exitCode).isNotZero();
      assertThat(err).contains(words).doesNotContain("\tat ", "Exception");
    }

    JsonNode json() throws IOException {
      return new ObjectMapper().readTree(assertSucceeded().out());
    }
  }

  @Rule public final TemporaryFolder folder = new TemporaryFolder();
  @Rule public final Timeout timeout = Timeout.seconds(180);

  final String queue = "queue" + NAMES.incrementAndGet();
  final Map<String, String> environment =
      new HashMap<>(Map.of("LAHAR_DATA", DATA.get().toString()));
  boolean interactive;

  /** Creates {@link #queue}, with a group "g" of one partition. */
  final void createQueue(String... groupOptions) {
    run("queue", "create", queue).assertSucceeded();
    run(ObjectArrays.concat(
            new String[] {"group", "create", queue, "g", "--partitions", "1"},
            groupOptions,
            String.class))
        .assertSucceeded();
  }

  static Configuration configuration() throws IOException {
    return EmbeddedCluster.find(DATA.get()).orElseThrow();
  }

  final String drain() {
    return run("consume", queue, "g", "--drain").assertSucceeded().out();
  }

  final Run run(String... arguments) {
    return pipe("", arguments);
  }

  /** The input has one character for each byte. */
  final Run pipe(String input, String... arguments) {
    return run(
        new ByteArrayInputStream(input.getBytes(ISO_8859_1)),
        new ByteArrayOutputStream(),
        arguments);
  }

  final Run run(InputStream in, OutputStream out, String... arguments) {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int exitCode =
        Main.run(
            new Console(in, out, new PrintStream(err, true, UTF_8), environment, interactive),
            arguments);
    return new Run(
        exitCode,
        out instanceof ByteArrayOutputStream bytes ? bytes.toString(ISO_8859_1) : "",
        err.toString(UTF_8));
  }

  private static Path startCluster() {
    try {
      // Under the build's folder, because the cluster runs until the JVM ends.
      Path data = Files.createTempDirectory(Files.createDirectories(Path.of("target")), "data ");
      var _ = EmbeddedCluster.start(data);
      return data;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
