package io.lahar.cli.advice;

import io.lahar.client.Routing;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Lays advice out for people. The lines hold the user's text as it is. */
public final class TextReport {
  private static final int CHART_PARTITIONS = Routing.DEFAULT_PARTITIONS;
  private static final int BAR_CHARS = 40;
  private static final int SHOWN_VALUES = 5;

  private TextReport() {}

  public static List<String> of(Advice advice) {
    List<String> lines = new ArrayList<>(List.of(advice.source.description()));
    for (KeyFigures key : advice.keys) {
      lines.add("");
      lines.add(
          "Key "
              + Words.quote(key.name())
              + ": "
              + key.distinctInWords()
              + ", missing from "
              + Words.percent(key.missingShare())
              + " of the events");
      if (key.present() > 0) {
        lines.addAll(topValues(key));
        lines.addAll(chart(key));
      }
    }
    lines.add("");
    lines.addAll(conclusion(advice.recommendation));
    if (!advice.warnings.isEmpty()) {
      lines.add("");
      advice.warnings.forEach(warning -> lines.add("Warning: " + warning));
    }
    return lines;
  }

  private static List<String> topValues(KeyFigures key) {
    if (key.top().isEmpty()) {
      return List.of("  Top values: none stands out");
    }
    List<String> lines = new ArrayList<>(List.of("  Top values:"));
    key.top().stream()
        .limit(SHOWN_VALUES)
        .forEach(top ->
            lines.add(
                String.format(
                    Locale.ROOT,
                    "%14s  %s",
                    Words.percent(top.share()),
                    Words.quote(top.value().text()))));
    return lines;
  }

  private static List<String> chart(KeyFigures key) {
    List<String> lines = new ArrayList<>(List.of("  Load per partition, by hash:"));
    List<Long> counts = key.load().over(CHART_PARTITIONS);
    long busiest = key.load().busiest(CHART_PARTITIONS);
    for (int partition = 0; partition < counts.size(); partition++) {
      long count = counts.get(partition);
      lines.add(
          String.format(
                  Locale.ROOT,
                  "%6d %7s  %s",
                  partition,
                  Words.percent((double) count / key.events()),
                  "#".repeat((int) Math.ceilDiv(count * BAR_CHARS, busiest)))
              .stripTrailing());
    }
    return lines;
  }

  private static List<String> conclusion(Recommendation recommendation) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "Recommended: "
            + recommendation.model().label()
            + (recommendation.keys().isEmpty() ? "" : " by " + Words.list(recommendation.keys()))
            + ", "
            + Words.count(recommendation.partitions(), "partition"));
    lines.add(recommendation.reason());
    lines.add("");
    lines.add("  " + recommendation.command());
    recommendation.followUps().forEach(command -> lines.add("  " + command));
    return lines;
  }
}
