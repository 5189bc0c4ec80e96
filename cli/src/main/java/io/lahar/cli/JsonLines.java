package io.lahar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import io.lahar.client.Codec;
import io.lahar.client.Event;
import io.lahar.tx.RefusedException;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** Makes events of lines that are JSON objects, with some of their fields as keys. */
final class JsonLines {
  private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);
  private static final JsonFactory JSON = new JsonFactory();

  private final Set<String> keys;
  private final @Nullable String idempotencyField;
  private final @Nullable String timeField;
  private final Set<String> optional;
  private final Set<String> wanted;

  JsonLines(
      List<String> required,
      List<String> optionalKeys,
      @Nullable String idempotencyField,
      @Nullable String timeField) {
    this.timeField = timeField;
    keys = ImmutableSet.copyOf(Iterables.concat(required, optionalKeys));
    this.idempotencyField = idempotencyField;
    wanted = new LinkedHashSet<>(keys);
    Stream.of(idempotencyField, timeField).filter(Objects::nonNull).forEach(wanted::add);
    optional = new HashSet<>(optionalKeys);
    optional.removeIf(
        key -> required.contains(key) || key.equals(idempotencyField) || key.equals(timeField));
  }

  boolean wantsNoField() {
    return wanted.isEmpty();
  }

  /** Returns nothing for a blank line. Files that were joined have a mark on later lines too. */
  Optional<Event<byte[]>> eventOf(byte[] line) {
    byte[] payload =
        Bytes.startsWith(line, BYTE_ORDER_MARK)
            ? Arrays.copyOfRange(line, BYTE_ORDER_MARK.length, line.length)
            : line;
    try (JsonParser parser = JSON.createParser(Codec.text().decode(payload))) {
      if (parser.nextToken() == null) {
        return Optional.empty();
      }
      Event<byte[]> event = withKeys(Event.of(payload), parser);
      if (parser.nextToken() != null) {
        throw new RefusedException("The line is not JSON: more follows its first value.");
      }
      return Optional.of(event);
    } catch (JsonProcessingException e) {
      throw new RefusedException("The line is not JSON: " + reasonOf(e) + ".", e);
    } catch (IOException e) {
      throw new RefusedException("The line is not JSON: it is not UTF-8 text.", e);
    }
  }

  private Event<byte[]> withKeys(Event<byte[]> plain, JsonParser parser) throws IOException {
    if (!parser.isExpectedStartObjectToken()) {
      throw new RefusedException("The line is not a JSON object.");
    }
    Map<String, String> found = new HashMap<>();
    for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
      JsonToken value = parser.nextToken();
      if (wanted.contains(field) && !(value == JsonToken.VALUE_NULL && optional.contains(field))) {
        if (!value.isScalarValue() || value == JsonToken.VALUE_NULL) {
          throw new RefusedException(
              "The key '"
                  + field
                  + "' must be a string, a number or a boolean, and not "
                  + (value.isScalarValue()
                      ? "null"
                      : value == JsonToken.START_ARRAY ? "an array" : "an object")
                  + ".");
        }
        if (found.put(field, parser.getText()) != null) {
          throw new RefusedException("The line has the key '" + field + "' twice.");
        }
      }
      parser.skipChildren();
    }
    Event<byte[]> event = plain;
    for (String key : wanted) {
      String text = found.get(key);
      if (text == null && optional.contains(key)) {
        continue;
      }
      if (text == null || (text.isEmpty() && key.equals(idempotencyField))) {
        throw new RefusedException("The line lacks the key '" + key + "'.");
      }
      event = keys.contains(key) ? event.key(key, text) : event;
      event = key.equals(idempotencyField) ? event.idempotencyKey(text) : event;
      event = key.equals(timeField) ? event.eventTime(timeIn(text)) : event;
    }
    return event;
  }

  private static Instant timeIn(String text) {
    try {
      return Times.time(text);
    } catch (CommandLine.TypeConversionException e) {
      throw new RefusedException(String.valueOf(e.getMessage()), e);
    }
  }

  // Jackson goes on about its own settings and the place, in brackets.
  private static String reasonOf(JsonProcessingException error) {
    return error
        .getOriginalMessage()
        .replaceFirst(
            "(?s)(: was expecting \\(| \\((start marker|for |JSON String|not recognized)|: enable `).*",
            "");
  }
}
