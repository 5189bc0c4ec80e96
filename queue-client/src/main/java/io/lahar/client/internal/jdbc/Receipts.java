package io.lahar.client.internal.jdbc;

import io.lahar.client.internal.TakenBatch;
import io.lahar.client.internal.TakenEvent;
import io.lahar.storage.waiting.Fate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What the database records of each event that a handler has dealt with. A marked event has a
 * receipt too, for that one attempt, because the handler may have written something about it.
 */
final class Receipts {
  private static final String FINISHED = "finished";
  private static final String RETRY = "retry ";
  private static final String FAIL = "fail ";

  private Receipts() {}

  static List<String> possibleIds(TakenBatch<?> batch) {
    return batch.events().stream()
        .flatMap(event -> Stream.of(event.deliveryId(), idOfMark(event)))
        .toList();
  }

  /** Marks by id. */
  static Map<String, String> of(TakenBatch<?> batch) {
    Map<String, String> receipts = new LinkedHashMap<>();
    for (TakenEvent<?> event : batch.events()) {
      if (event.finishes()) {
        receipts.put(event.deliveryId(), FINISHED);
      }
      event.fate().ifPresent(fate -> receipts.put(idOfMark(event), markOf(fate)));
    }
    return receipts;
  }

  /** Makes again the marks that were recorded, and returns the events that are left to handle. */
  static <T> TakenBatch<T> honour(TakenBatch<T> batch, Map<String, String> receipts) {
    for (TakenEvent<T> event : batch.events()) {
      String mark = receipts.getOrDefault(idOfMark(event), FINISHED);
      if (mark.startsWith(RETRY)) {
        event.retryAt(Long.parseLong(mark.substring(RETRY.length())));
      } else if (mark.startsWith(FAIL)) {
        event.fail(mark.substring(FAIL.length()));
      }
    }
    return batch.without(event -> !event.finishes() || receipts.containsKey(event.deliveryId()));
  }

  private static String idOfMark(TakenEvent<?> event) {
    return event.deliveryId() + "/" + event.attempt();
  }

  // PostgreSQL's text cannot hold a zero character.
  private static String markOf(Fate fate) {
    return fate.dies()
        ? FAIL + fate.event().attempts().error().replace('\0', ' ')
        : RETRY + fate.event().dueMillis();
  }
}
