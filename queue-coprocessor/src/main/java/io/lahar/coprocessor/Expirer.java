package io.lahar.coprocessor;

import com.google.common.base.Stopwatch;
import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.read.EventsTable;
import io.lahar.storage.read.Skipper;
import io.lahar.tx.ConflictException;
import io.lahar.tx.FormatException;
import io.lahar.tx.NotFoundException;
import io.lahar.tx.internal.client.OpenTransaction;
import io.lahar.tx.internal.client.TransactionClient;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves groups past the time buckets that have expired, so that their space returns even if no
 * worker runs.
 */
final class Expirer implements Chore.Round {
  static final Duration PAUSE = Duration.ofSeconds(2);

  private static final Logger LOG = LoggerFactory.getLogger(Expirer.class);

  private record Watched(String queue, Group group) {}

  private final LaharObserver.Hook<TransactionClient> link;
  private final Map<Long, Long> skippedToByGroup = new HashMap<>();
  private List<Watched> groups = List.of();
  private long catalogVersion;

  Expirer(LaharObserver.Hook<TransactionClient> link) {
    this.link = link;
  }

  @Override
  public Duration run() throws IOException {
    Stopwatch work = Stopwatch.createStarted();
    TransactionClient client = link.run();
    long version = client.host().activity(LongStream.empty()).catalogVersion();
    if (version != catalogVersion) {
      groups =
          client.run(tx -> new Catalog(tx).list()).queues().stream()
              .flatMap(queue ->
                  queue.groups().stream()
                      .filter(Group::mayExpire)
                      .map(group -> new Watched(queue.name(), group)))
              .toList();
      skippedToByGroup
          .keySet()
          .retainAll(
              groups.stream().map(watched -> watched.group().id()).collect(Collectors.toSet()));
      catalogVersion = version;
    }
    long nowMillis = Instant.now().toEpochMilli();
    for (Watched watched : groups) {
      if (watched.group().horizonAt(nowMillis)
          > skippedToByGroup.getOrDefault(watched.group().id(), Long.MIN_VALUE)) {
        skip(client, watched);
      }
    }
    return Chore.restAfter(work, PAUSE);
  }

  private void skip(TransactionClient client, Watched watched) {
    try (OpenTransaction tx = client.begin(Duration.ofHours(1))) {
      QueueState queue = new Catalog(tx).queue(watched.queue());
      Group group = queue.group(watched.group().name());
      if (group.heldUntil() <= tx.id()) {
        Skipper.skipExpired(
            tx, queue, group, new EventsTable(client.cluster()).reader(tx, queue, group));
        tx.commit();
        skippedToByGroup.put(group.id(), group.horizonAt(tx.beganMillis()));
      }
    } catch (ConflictException | NotFoundException e) {
      LOG.debug(
          "Group {} is at work or gone; the next round looks again", watched.group().name(), e);
    } catch (FormatException e) {
      LOG.error("Queue {} cannot be read, so its expired events are kept", watched.queue(), e);
      skippedToByGroup.put(watched.group().id(), Long.MAX_VALUE);
    }
  }
}
