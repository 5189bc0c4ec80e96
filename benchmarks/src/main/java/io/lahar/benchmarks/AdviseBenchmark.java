package io.lahar.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * How long {@code lahar advise} takes over ten million rows of five columns, in a process with a
 * heap of 128 MiB. The rows follow from their numbers, so the true figures are known.
 */
@State(Scope.Benchmark)
@Fork(1)
@BenchmarkMode(Mode.SingleShotTime)
@Warmup(iterations = 0)
@Measurement(iterations = 3)
@OutputTimeUnit(TimeUnit.SECONDS)
@SuppressWarnings("NullAway.Init") // JMH fills the fields.
public class AdviseBenchmark {
  private static final int ROWS = 10_000_000;
  private static final int ROWS_PER_HEAVY_ROW = 5;
  private static final int LIGHT_TENANTS = 20_011;
  private static final int USERS = 1_000_003;
  private static final int ROWS_PER_SECOND = 100;
  private static final List<String> REGIONS = List.of("eu", "us", "ap", "");
  private static final Instant START = Instant.parse("2027-01-01T00:00:00Z");

  // Three standard errors of the distinct count, and the frequent values' stated bound.
  private static final double DISTINCT_ERROR = 0.01;
  private static final double SHARE_ERROR = 0.001;

  private Path file;

  @Setup
  public void writeRows() throws IOException, InterruptedException {
    var _ = lahar("--help"); // Builds the command, outside the measured time.
    file = Files.createTempFile("lahar-benchmark-", ".csv");
    file.toFile().deleteOnExit();
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write("order,tenant,user,region,time\n");
      for (int row = 0; row < ROWS; row++) {
        out.write(
            String.join(
                ",",
                "o" + row,
                row % ROWS_PER_HEAVY_ROW == 0 ? "heavy" : "t" + (row % LIGHT_TENANTS),
                "u" + (row % USERS),
                REGIONS.get(row % REGIONS.size()),
                START.plusSeconds(row / ROWS_PER_SECOND) + "\n"));
      }
    }
  }

  @Benchmark
  public void adviseOnTenMillionRows() throws IOException, InterruptedException {
    JsonNode advice = new ObjectMapper().readTree(lahar("advise", file.toString(), "--json"));

    checkState(advice.path("events").asLong() == ROWS, "It read %s rows.", advice.path("events"));
    JsonNode keys = advice.path("keys");
    check(keys.path("order"), ROWS, 1.0 / ROWS, 0);
    check(keys.path("tenant"), LIGHT_TENANTS + 1, 1.0 / ROWS_PER_HEAVY_ROW, 0);
    check(keys.path("user"), USERS, 1.0 / USERS, 0);
    check(keys.path("region"), 3, 0.25, 0.25);
    check(keys.path("time"), ROWS / ROWS_PER_SECOND, (double) ROWS_PER_SECOND / ROWS, 0);
    JsonNode recommendation = advice.path("recommendation");
    checkState(
        recommendation.path("model").asText().equals("tenant"), "It advised %s.", recommendation);
  }

  @TearDown
  public void deleteRows() throws IOException {
    Files.delete(file);
  }

  private static void check(JsonNode key, long distinct, double topShare, double missingShare) {
    checkState(
        Math.abs(key.required("distinct").asLong() - distinct) <= DISTINCT_ERROR * distinct
            && Math.abs(key.required("topShare").asDouble() - topShare) <= SHARE_ERROR
            && key.required("missingShare").asDouble() == missingShare,
        "Expected %s values, a top share of %s and a missing share of %s, but got %s.",
        distinct,
        topShare,
        missingShare,
        key);
  }

  private static byte[] lahar(String... arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("lahar.root"), "scripts", "lahar").toString());
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().merge("LAHAR_OPTS", "-Xmx128m", (given, heap) -> given + " " + heap);
    Process process = builder.start();
    byte[] output = process.getInputStream().readAllBytes();
    checkState(process.waitFor() == 0, "The command failed: %s", command);
    return output;
  }
}
