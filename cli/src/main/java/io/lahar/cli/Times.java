package io.lahar.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import io.lahar.client.Event;
import io.lahar.client.Routing;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Reads and writes durations and times as people type them. */
final class Times {
  private static final Map<String, Duration> UNITS =
      ImmutableMap.of(
          "w",
          Duration.ofDays(7),
          "d",
          Duration.ofDays(1),
          "h",
          Duration.ofHours(1),
          "m",
          Duration.ofMinutes(1),
          "s",
          Duration.ofSeconds(1),
          "ms",
          Duration.ofMillis(1));
  private static final Pattern PART =
      Pattern.compile("(\\d{1,15}(?:\\.\\d{1,9})?) *(ms|[wdhms]) *");

  private Times() {}

  /** As in {@code 250ms}, {@code 1.5s} and {@code 1h30m}. */
  static Duration duration(String text) {
    String typed = Ascii.toLowerCase(text.strip());
    if (typed.equals("0")) {
      return Duration.ZERO;
    }
    if (typed.isEmpty() || !PART.matcher(typed).replaceAll("").isEmpty()) {
      throw new TypeConversionException(
          "'"
              + text
              + "' is not a duration. Give a number that is not negative and a unit, as in 250ms, 10s, 1h30m or 7d.");
    }
    BigDecimal millis =
        PART.matcher(typed)
            .results()
            .map(part ->
                new BigDecimal(part.group(1))
                    .multiply(
                        BigDecimal.valueOf(requireNonNull(UNITS.get(part.group(2))).toMillis())))
            .reduce(BigDecimal.ZERO, BigDecimal::add);
    if (millis.compareTo(BigDecimal.valueOf(Event.MAX_DELAY.toMillis())) > 0) {
      throw new TypeConversionException("'" + text + "' is over the limit of ten years.");
    }
    return Duration.ofMillis(millis.setScale(0, RoundingMode.CEILING).longValueExact());
  }

  /**
   * A time with no offset is refused, because the zones of user, machine and cluster may differ.
   */
  static Instant time(String text) {
    return Routing.readTime(text.strip())
        .orElseThrow(() ->
            new TypeConversionException(
                "'"
                    + text
                    + "' is not a time. Give a date, a time and an offset, as in 2027-01-31T09:00:00Z or 2027-01-31T10:00+01:00."));
  }

  static String text(Duration time) {
    return time.compareTo(Duration.ofDays(1)) >= 0 && time.equals(Duration.ofDays(time.toDays()))
        ? time.toDays() + "d"
        : Ascii.toLowerCase(time.toString().substring("PT".length()));
  }
}
