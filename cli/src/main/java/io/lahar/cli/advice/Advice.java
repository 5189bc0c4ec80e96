package io.lahar.cli.advice;

import io.lahar.client.LaharAdmin;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.util.List;

/** What was read, each key's figures, and what follows from them. */
public final class Advice {
  final Source source;
  final long events;
  final List<KeyFigures> keys;
  final Recommendation recommendation;
  final List<String> warnings;

  private Advice(Source source, Survey survey, String queue) {
    this.source = source;
    keys = survey.figures();
    events = survey.events();
    recommendation = new Recommender(keys, survey.hasChosenKeys(), queue).recommend();
    warnings = Warnings.of(source, events, keys, recommendation);
  }

  /** Reads JSON Lines or CSV to its end. With no keys, every field is a candidate. */
  public static Advice forFile(InputStream in, List<String> keys) throws IOException {
    Survey survey = new Survey(keys);
    InputText text = new InputText(in);
    try {
      String head = text.head();
      Source source =
          JsonLinesFile.startsLike(head)
              ? JsonLinesFile.read(text, survey)
              : CsvFile.read(text, CsvLayout.of(head, keys), survey);
      return new Advice(source, survey, "QUEUE");
    } catch (CharacterCodingException e) {
      throw text.notUtf8(e);
    }
  }

  /** Reads the oldest events that a queue keeps, and consumes none. */
  public static Advice forQueue(LaharAdmin admin, String queue, List<String> keys) {
    Survey survey = new Survey(keys);
    return new Advice(QueueSample.read(admin, queue, survey), survey, queue);
  }
}
