package io.lahar.cli.advice;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.google.common.base.CharMatcher;
import io.lahar.tx.RefusedException;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Gives a survey one event for each line that is not blank. */
final class JsonLinesFile {
  // An object, or an array of them. A few lines down too, so that a comment above is named.
  private static final Pattern JSON_START =
      Pattern.compile("\\s*+(\\[\\s*+)?\\{|(?:.*+\\R){1,5}\\{\\s*+\"[^\"]*+\"\\s*+:");
  private static final CharMatcher MARK = CharMatcher.anyOf(InputText.BYTE_ORDER_MARK);

  private JsonLinesFile() {}

  static boolean startsLike(String head) {
    return JSON_START.matcher(head).lookingAt();
  }

  static Source read(InputText text, Survey survey) throws IOException {
    BufferedReader lines = new BufferedReader(text);
    long number = 1;
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      // Files that were joined have a mark on later lines too.
      String json = MARK.trimLeadingFrom(line);
      if (!json.isBlank()) {
        for (Map.Entry<String, String> field : fieldsOf(json, number, survey).entrySet()) {
          KeyProfile profile = survey.profileOf(field.getKey());
          if (profile != null) {
            profile.add(field.getValue(), number);
          }
        }
        survey.endEvent(number);
      }
      text.startRecord(++number);
    }
    survey.refuseUnknownKeys();
    return new Source(
        Source.Kind.JSONL,
        "Read " + Words.count(survey.events(), "line") + " of JSON.",
        List.of(),
        Set.of());
  }

  private static Map<String, String> fieldsOf(String json, long line, Survey survey)
      throws IOException {
    try {
      return JsonFields.of(json, survey);
    } catch (JsonProcessingException e) {
      // Jackson goes on about what it expected and its own settings.
      String reason = e.getOriginalMessage().replaceFirst("(?s)(: | \\((?!'|code)).*", "");
      throw new RefusedException(
          "Line "
              + line
              + " is not a JSON object. "
              + reason
              + ". Put one whole object on each line"
              + (json.stripLeading().startsWith("[") ? ", as jq -c '.[]' does for an array." : "."),
          e);
    }
  }
}
