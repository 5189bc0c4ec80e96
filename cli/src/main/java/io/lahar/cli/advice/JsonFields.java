package io.lahar.cli.advice;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;

/** Finds the candidate keys in a JSON object, as {@code lahar produce --key} would read them. */
final class JsonFields {
  private static final JsonFactory JSON = new JsonFactory();

  private JsonFields() {}

  /** The strings, numbers and booleans at the top level, for the fields that the survey wants. */
  static Map<String, String> of(String json, Survey survey) throws IOException {
    try (JsonParser parser = JSON.createParser(json)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw new JsonParseException(parser, "It does not start with '{'");
      }
      Map<String, String> fields = new LinkedHashMap<>();
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        JsonToken value = parser.nextToken();
        survey.noteField(name);
        if (value.isScalarValue() && value != JsonToken.VALUE_NULL && survey.wants(name)) {
          if (fields.put(name, parser.getText()) != null) {
            throw new JsonParseException(
                parser, "It has the field " + Words.quote(name) + " twice");
          }
          Survey.checkKeyCount(fields.size());
        }
        parser.skipChildren();
      }
      if (parser.nextToken() != null) {
        throw new JsonParseException(parser, "More follows the object");
      }
      return fields;
    }
  }
}
