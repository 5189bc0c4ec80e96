package io.lahar.cli.advice;

import com.google.common.base.CharMatcher;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Two values that a person would take for one. Lahar compares bytes, and routes them apart. */
record LookAlikes(String first, String second) {
  private static final CharMatcher FULL_STOP = CharMatcher.is('.');

  static Optional<LookAlikes> among(List<KeyValue> values) {
    Map<String, String> byPlainForm = new HashMap<>();
    for (KeyValue value : values) {
      if (value.digest() == 0) {
        String earlier = byPlainForm.putIfAbsent(plainForm(value.text()), value.text());
        if (earlier != null) {
          return Optional.of(new LookAlikes(earlier, value.text()));
        }
      }
    }
    return Optional.empty();
  }

  private static String plainForm(String text) {
    String composed = Normalizer.normalize(text, Normalizer.Form.NFKC);
    return FULL_STOP
        .trimTrailingFrom(CharMatcher.whitespace().trimAndCollapseFrom(composed, ' '))
        .toLowerCase(Locale.ROOT);
  }
}
