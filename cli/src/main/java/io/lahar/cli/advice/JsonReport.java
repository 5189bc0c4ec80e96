package io.lahar.cli.advice;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lahar.client.Routing;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;

/** Writes advice as one JSON object, with no control character in it. */
public final class JsonReport {
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  private JsonReport() {}

  public static String of(Advice advice) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.put("source", advice.source.kind().name().toLowerCase(Locale.ROOT));
    json.put("description", advice.source.description());
    json.put("events", advice.events);
    ObjectNode keys = json.putObject("keys");
    advice.keys.forEach(key -> write(key, keys.putObject(key.name())));
    write(advice.recommendation, json.putObject("recommendation"));
    advice.warnings.forEach(json.putArray("warnings")::add);
    // JSON lets the controls from U+007F up stand as they are, but a terminal obeys them.
    return CONTROL
        .matcher(json.toString())
        .replaceAll(control -> "\\\\u" + HexFormat.of().toHexDigits(control.group().charAt(0)));
  }

  private static void write(KeyFigures key, ObjectNode json) {
    json.put("distinct", key.distinct());
    json.put("topShare", key.topShare());
    json.put("missingShare", key.missingShare());
    json.put("exact", key.isExact());
    json.put("shareError", (double) key.countError() / key.events());
    ArrayNode topValues = json.putArray("topValues");
    for (KeyFigures.Frequent top : key.top()) {
      topValues
          .addObject()
          .put("value", top.value().text())
          .put("count", top.count())
          .put("share", top.share());
    }
    ArrayNode load = json.putArray("load");
    key.load()
        .over(Routing.DEFAULT_PARTITIONS)
        .forEach(count -> load.add((double) count / key.events()));
  }

  private static void write(Recommendation recommendation, ObjectNode json) {
    json.put("model", recommendation.model().label());
    recommendation.keys().forEach(json.putArray("keys")::add);
    json.put("partitions", recommendation.partitions());
    json.put("reason", recommendation.reason());
    json.put("command", recommendation.command());
    recommendation.followUps().forEach(json.putArray("followUps")::add);
  }
}
