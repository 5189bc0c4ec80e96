package io.lahar.benchmarks;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;

/** Lets a benchmark report a figure of its own with each iteration. */
public final class Gauges implements InternalProfiler {
  private static final Map<String, ScalarResult> LATEST = new ConcurrentHashMap<>();

  static void set(String name, double value, String unit) {
    LATEST.put(name, new ScalarResult(name, value, unit, AggregationPolicy.AVG));
  }

  @Override
  public String getDescription() {
    return "Figures that the benchmarks take themselves";
  }

  @Override
  public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
    LATEST.clear();
  }

  @Override
  public List<ScalarResult> afterIteration(
      BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
    return List.copyOf(LATEST.values());
  }
}
