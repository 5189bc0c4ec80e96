package io.lahar.cli.advice;

import io.lahar.client.BatchLimits;
import io.lahar.client.Codec;
import io.lahar.client.LaharAdmin;
import io.lahar.client.QueueRef;
import io.lahar.client.ReceivedEvent;
import io.lahar.tx.RefusedException;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gives a survey the keys of a queue's oldest events, and the fields of their JSON payloads. */
final class QueueSample {
  private static final BatchLimits LIMITS = new BatchLimits(100_000, 32 << 20);

  private final Survey survey;
  private final Set<String> payloadFields = new HashSet<>();
  private long opaquePayloads;

  private QueueSample(Survey survey) {
    this.survey = survey;
  }

  static Source read(LaharAdmin admin, String queue, Survey survey) {
    List<ReceivedEvent<byte[]>> events = admin.peek(QueueRef.of(queue, Codec.bytes()), LIMITS);
    if (events.isEmpty()) {
      throw new RefusedException("The queue '" + queue + "' keeps no events to sample.");
    }
    QueueSample sample = new QueueSample(survey);
    events.forEach(sample::add);
    survey.refuseUnknownKeys();
    return new Source(
        Source.Kind.QUEUE,
        "Read a sample of "
            + Words.count(events.size(), "event")
            + ", the oldest that the queue '"
            + queue
            + "' keeps.",
        sample.opaquePayloads == 0
            ? List.of()
            : List.of(
                "Only the keys count for "
                    + Words.count(sample.opaquePayloads, "event")
                    + " whose payload is not a JSON object."),
        sample.payloadFields);
  }

  private void add(ReceivedEvent<byte[]> event) {
    long position = survey.events() + 1;
    Map<String, byte[]> keys = event.keys();
    keys.forEach((name, value) -> {
      survey.noteField(name);
      KeyProfile profile = survey.profileOf(name);
      if (profile != null) {
        profile.add(value, position);
      }
    });
    // A group routes on the key, so it wins over a field of its name.
    fieldsOf(event)
        .forEach((name, value) -> {
          KeyProfile profile = keys.containsKey(name) ? null : survey.profileOf(name);
          if (profile != null) {
            profile.add(value, position);
            payloadFields.add(name);
          }
        });
    survey.endEvent(position);
  }

  private Map<String, String> fieldsOf(ReceivedEvent<byte[]> event) {
    try {
      return JsonFields.of(Codec.text().decode(event.value()), survey);
    } catch (IOException _) {
      opaquePayloads++;
      return Map.of();
    }
  }
}
