package io.lahar.cli.advice;

import java.util.List;
import java.util.Set;

/**
 * Where the events came from.
 *
 * @param remarks what was skipped, or read in a way that the user should check
 * @param payloadFields the candidates that some event had in its payload, but not as a key
 */
record Source(Kind kind, String description, List<String> remarks, Set<String> payloadFields) {
  enum Kind {
    CSV,
    JSONL,
    QUEUE
  }

  /** Names an event's place, as in "on line 3". */
  String place(long position) {
    return (kind == Kind.QUEUE ? "in event " : "on line ") + position;
  }
}
