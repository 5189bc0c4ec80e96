package io.lahar.coprocessor;

import io.lahar.storage.catalog.Leftovers;
import io.lahar.tx.internal.client.TransactionClient;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.LongStream;

/** Deletes the waiting events and dead letters that drops and rewinds have left behind. */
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
      for (byte[] prefix : client.run(tx -> new Leftovers(tx).prefixes())) {
        Optional<byte[]> next = Optional.of(prefix);
        while (next.isPresent()) {
          byte[] from = next.get();
          next = client.run(tx -> new Leftovers(tx).clear(prefix, from));
        }
      }
      clearedVersion = version;
    }
    return PAUSE;
  }
}
