package io.lahar.client;

import io.lahar.tx.FormatException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** An event as it is read from a queue. It stays readable after its transaction has ended. */
public interface ReceivedEvent<T> {
  /** Names the event, the same in every group, every attempt and every replay. */
  String id();

  /**
   * Decodes the payload, the first time that it is called.
   *
   * @throws FormatException if the queue's codec cannot
   */
  T value();

  /** The payload as it was stored, read-only. */
  ByteBuffer payload();

  /** A key as UTF-8 text. */
  Optional<String> key(String name);

  Optional<byte[]> keyBytes(String name);

  Map<String, byte[]> keys();

  Map<String, String> headers();

  Optional<String> type();

  Optional<Instant> eventTime();

  /**
   * In a group that is routed by place, the one that this delivery is for: a region, or a latitude,
   * a comma and a longitude.
   */
  Optional<String> place();

  /**
   * In a group that is routed as a graph, whom this delivery is for, unless that is the object
   * itself.
   */
  Optional<String> subscriber();

  /** When the transaction that enqueued it began, by the cluster's clock. */
  Instant enqueueTime();
}
