package io.lahar.client;

import io.lahar.client.internal.Checks;

/**
 * Names a queue, and says how its payloads are written. The queue need not exist yet.
 *
 * <p>A name has 1 to 128 ASCII letters, digits, dots, hyphens and underscores, and starts with a
 * letter or a digit. So does the name of a group.
 */
public record QueueRef<T>(String name, Codec<T> codec) {
  public QueueRef {
    Checks.queueName(name);
  }

  public static <T> QueueRef<T> of(String name, Codec<T> codec) {
    return new QueueRef<>(name, codec);
  }
}
