package io.lahar.coprocessor;

import io.lahar.storage.catalog.Leftovers;
import io.lahar.tx.internal.client.TransactionClient;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Deletes the rows that drops and rewinds have left behind. */
final class Janitor implements Chore.Round {
  static final Duration PAUSE = Duration.ofSeconds(5);

  private final LaharObserver.Hook<TransactionClient> link;
  private long clearedVersion;

  Janitor(LaharObserver.Hook<TransactionClient> link) {
    this.link = link;
  }

  @Override
  public Duration run() throws IOException {
    TransactionClient client = link.run();
    long version = client.host().activity(LongStream.empty()).catalogVersion();
    if (version != clearedVersion) {
      Stream.of(Leftovers.Place.values()).forEach(place -> clear(client, place));
      clearedVersion = version;
    }
    return PAUSE;
  }

  private static void clear(TransactionClient client, Leftovers.Place place) {
    for (byte[] prefix : client.run(tx -> new Leftovers(tx, place).prefixes())) {
      Optional<byte[]> next = Optional.of(prefix);
      while (next.isPresent()) {
        byte[] from = next.get();
        next = client.run(tx -> new Leftovers(tx, place).clear(prefix, from));
      }
    }
  }
}
