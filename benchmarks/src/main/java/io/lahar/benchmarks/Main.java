package io.lahar.benchmarks;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Collections2;
import com.google.common.math.Quantiles;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/** Runs JMH, and then prints the medians that the targets are about. */
public final class Main {
  private final Collection<RunResult> results;

  private Main(Collection<RunResult> results) {
    this.results = results;
  }

  public static void main(String[] arguments) throws RunnerException, CommandLineOptionException {
    OptionsBuilder options = new OptionsBuilder();
    options
        .parent(new CommandLineOptions(arguments))
        .addProfiler(Gauges.class)
        .shouldFailOnError(true);
    Main summary = new Main(new Runner(options.build()).run());

    System.out.println("\nMedians of the iterations (JMH's scores above are their means):");
    summary.compare(
        "Events a second, Lahar to the baseline (target 2.5 or more)",
        "bulk",
        "system",
        "lahar",
        "baseline");
    summary.compare(
        "Milliseconds to resize, backlog of 5,000,000 to 1,000 (target about 1)",
        "resizeOnBacklog",
        "backlog",
        "5000000",
        "1000");
    summary.compare(
        "Seconds to drain, 2 partitions to 8 (target 3.5 or more)",
        "drainBacklog",
        "partitions",
        "2",
        "8");
    summary
        .median(
            run -> run.getParams().getBenchmark().endsWith("resizeUnderLoad"),
            iteration ->
                requireNonNull(iteration.getSecondaryResults().get(ResizeGapBenchmark.GAP))
                    .getScore())
        .ifPresent(gap ->
            System.out.printf(
                Locale.ROOT,
                "Longest stop of a key in a resize (target under 250 ms): %.0f ms%n",
                gap));
    summary.listGauges(
        "route", "Deliveries a second, and to the entity routing's (target 0.7 or more)");
    summary.listGauges(
        "rebalance", "Busiest partition to the best possible (target after: 1.25 or less)");
  }

  private void listGauges(String method, String title) {
    for (RunResult run :
        Collections2.filter(
            results, run -> run.getParams().getBenchmark().endsWith("." + method))) {
      System.out.println(title + ":");
      for (String gauge : run.getSecondaryResults().keySet()) {
        median(
                run::equals,
                iteration -> requireNonNull(iteration.getSecondaryResults().get(gauge)).getScore())
            .ifPresent(figure -> System.out.printf(Locale.ROOT, "  %s: %,.2f%n", gauge, figure));
      }
    }
  }

  private void compare(String title, String method, String parameter, String first, String second) {
    Optional<Double> above = score(method, parameter, first);
    Optional<Double> below = score(method, parameter, second);
    if (above.isPresent() && below.isPresent()) {
      System.out.printf(
          Locale.ROOT,
          "%s: %,.1f / %,.1f = %.2f%n",
          title,
          above.get(),
          below.get(),
          above.get() / below.get());
    }
  }

  private Optional<Double> score(String method, String parameter, String value) {
    return median(
        run ->
            run.getParams().getBenchmark().endsWith(method)
                && value.equals(run.getParams().getParam(parameter)),
        iteration -> iteration.getPrimaryResult().getScore());
  }

  private Optional<Double> median(
      Predicate<RunResult> chosen, Function<IterationResult, Double> figure) {
    List<Double> figures =
        results.stream()
            .filter(chosen)
            .flatMap(run -> run.getBenchmarkResults().stream())
            .flatMap(fork -> fork.getIterationResults().stream())
            .map(figure)
            .toList();
    return figures.isEmpty() ? Optional.empty() : Optional.of(Quantiles.median().compute(figures));
  }
}
