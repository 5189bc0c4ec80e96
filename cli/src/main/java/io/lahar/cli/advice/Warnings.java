package io.lahar.cli.advice;

import java.util.ArrayList;
import java.util.List;

/** Says what the user should know before following a recommendation. */
final class Warnings {
  private static final int FEW_EVENTS = 100;

  private final Source source;
  private final List<String> warnings;

  private Warnings(Source source) {
    this.source = source;
    warnings = new ArrayList<>(source.remarks());
  }

  static List<String> of(
      Source source, long events, List<KeyFigures> keys, Recommendation recommendation) {
    Warnings all = new Warnings(source);
    if (events < FEW_EVENTS) {
      all.warnings.add("With only " + Words.count(events, "event") + ", the shares say little.");
    }
    for (KeyFigures key : keys) {
      boolean isRecommended = recommendation.keys().contains(key.name());
      if (key.isDominated()) {
        all.aboutSkew(key);
      }
      all.aboutValues(key);
      if (isRecommended) {
        all.aboutProducers(key);
      }
    }
    return List.copyOf(all.warnings);
  }

  private void aboutSkew(KeyFigures key) {
    String name = Words.quote(key.name());
    warnings.add(
        "One value of "
            + name
            + ", "
            + Words.quote(key.top().getFirst().value().text())
            + ", has "
            + Words.percent(key.topShare())
            + " of the events. It dominates, so sharding by "
            + name
            + " will not help.");
  }

  private void aboutValues(KeyFigures key) {
    key.values()
        .misfit()
        .ifPresent(misfit ->
            warnings.add(
                Words.quote(key.name())
                    + " has "
                    + Words.quote(misfit.value())
                    + " "
                    + source.place(misfit.position())
                    + ", which is not "
                    + needs(misfit.expected())));
    key.lookAlikes()
        .ifPresent(pair ->
            warnings.add(
                Words.quote(key.name())
                    + " has both "
                    + Words.quote(pair.first())
                    + " and "
                    + Words.quote(pair.second())
                    + ". They look alike, but their bytes differ, so they are different keys."));
  }

  private static String needs(Role role) {
    return switch (role) {
      case LATITUDE -> "a latitude. A geo routing needs a number from -90 to 90, as in -33.9.";
      case LONGITUDE -> "a longitude. A geo routing needs a number from -180 to 180, as in -70.6.";
      default ->
          "a time that a time routing reads. It needs ISO-8601 with an offset, or epoch seconds or"
              + " milliseconds.";
    };
  }

  private void aboutProducers(KeyFigures key) {
    if (key.present() < key.events()) {
      warnings.add(
          Words.quote(key.name())
              + " is missing from "
              + Words.count(key.events() - key.present(), "event")
              + ", first "
              + source.place(key.firstMissing())
              + ". Once a group routes on it, such an event is refused.");
    }
    if (source.payloadFields().contains(key.name())) {
      warnings.add(
          Words.quote(key.name())
              + " is in payloads whose events do not have it as a key. Producers must set it"
              + " before a group can route on it.");
    }
  }
}
