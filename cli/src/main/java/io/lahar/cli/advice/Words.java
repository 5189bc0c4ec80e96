package io.lahar.cli.advice;

import com.google.common.base.Ascii;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Collection;
import java.util.Locale;
import java.util.stream.Collectors;

/** Puts figures and the user's text into sentences. */
final class Words {
  private static final int SHOWN_CHARS = 80;

  private Words() {}

  static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }

  /** Rounds down, so that a share just under a threshold does not seem to have reached it. */
  static String percent(double share) {
    BigDecimal percent = BigDecimal.valueOf(share).movePointRight(2).setScale(1, RoundingMode.DOWN);
    return share > 0 && percent.signum() == 0 ? "<0.1%" : percent + "%";
  }

  static String quote(String text) {
    return "'" + Ascii.truncate(text, SHOWN_CHARS, "...") + "'";
  }

  static String list(Collection<String> names) {
    return names.stream().limit(Survey.MAX_KEYS).map(Words::quote).collect(Collectors.joining(", "))
        + (names.size() > Survey.MAX_KEYS ? " and more" : "");
  }
}
