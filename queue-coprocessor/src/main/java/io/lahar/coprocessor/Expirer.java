package io.lahar.coprocessor;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.Exclusions;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.cursor.Progress;
import io.lahar.storage.read.EventsTable;
import io.lahar.storage.read.Expiry;
import io.lahar.tx.ConflictException;
import io.lahar.tx.FormatException;
import io.lahar.tx.NotFoundException;
import io.lahar.tx.internal.client.OpenTransaction;
import io.lahar.tx.internal.client.TransactionClient;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves groups past the time buckets that have expired, so that their space returns even if no
 * worker runs.
 *
 * <p>That conflicts with a batch in flight, which looks the same as no worker. So it acts only
 * where events have expired unread, leaves alone the cursors that have moved since its last look,
 * and waits twice as long after each time that it has moved any.
 */
final class Expirer implements Chore.Round {
  static final Duration PAUSE = Duration.ofSeconds(2);

  private static final Duration LONGEST_REST = Duration.ofHours(2);
  private static final Logger LOG = LoggerFactory.getLogger(Expirer.class);

  /** A group with one setting of its expiry. */
  private record Subject(String queue, String group, long groupId, Exclusions exclusions) {}

  /** What is known from the last look at a group. */
  private static final class Watch {
    final Stopwatch sinceLook = Stopwatch.createStarted();
    List<Progress> seen = List.of();
    long skippedToMillis = Long.MIN_VALUE;
    Duration rest = Duration.ZERO;
  }

  private final LaharObserver.Hook<TransactionClient> link;
  private final Map<Subject, Watch> watches = new HashMap<>();
  private Map<Subject, Group> groups = Map.of();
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
      groups = expiringGroups(client);
      watches.keySet().retainAll(groups.keySet());
      catalogVersion = version;
    }
    groups.forEach((subject, group) -> {
      Watch watch = watches.computeIfAbsent(subject, unused -> new Watch());
      if (group.horizonAt(Instant.now().toEpochMilli()) > watch.skippedToMillis
          && watch.sinceLook.elapsed().compareTo(watch.rest) >= 0) {
        look(client, subject, watch);
      }
    });
    return Chore.restAfter(work, PAUSE);
  }

  private static Map<Subject, Group> expiringGroups(TransactionClient client) {
    Map<Subject, Group> found = new HashMap<>();
    for (QueueState queue : client.run(tx -> new Catalog(tx).list()).queues()) {
      queue.groups().stream()
          .filter(Group::mayExpire)
          .forEach(group ->
              found.put(
                  new Subject(queue.name(), group.name(), group.id(), group.exclusions()), group));
    }
    return found;
  }

  private static void look(TransactionClient client, Subject subject, Watch watch) {
    try (OpenTransaction tx = client.begin(Duration.ofHours(1))) {
      QueueState queue = new Catalog(tx).queue(subject.queue());
      Group group = queue.group(subject.group());
      if (group.heldUntil() <= tx.id()) {
        skipIdlePartitions(tx, queue, group, watch);
      }
    } catch (ConflictException | NotFoundException e) {
      LOG.debug("Group {} is at work or gone; a later round looks again", subject.group(), e);
    } catch (FormatException e) {
      LOG.error("Queue {} cannot be read, so its expired events are kept", subject.queue(), e);
      watch.rest = LONGEST_REST;
    }
    watch.sinceLook.reset().start();
  }

  private static void skipIdlePartitions(
      OpenTransaction tx, QueueState queue, Group group, Watch watch) {
    Expiry expiry = new Expiry(new EventsTable(tx.cluster()), tx, queue, group);
    List<Progress> progress = new ArrayList<>(new Catalog(tx).progress(group));
    if (!expiry.isOwed(progress)) {
      watch.skippedToMillis = group.horizonAt(tx.beganMillis());
      return;
    }
    Set<Progress> before = Set.copyOf(watch.seen);
    List<Integer> idle =
        group.partitioning().all().stream()
            .filter(partition -> before.contains(progress.get(partition)))
            .toList();
    if (!idle.isEmpty()) {
      idle.forEach(
          partition -> progress.set(partition, expiry.skip(partition, progress.get(partition))));
      tx.commit();
      watch.rest =
          Comparators.min(Comparators.max(PAUSE, watch.rest.multipliedBy(2)), LONGEST_REST);
    }
    watch.seen = progress;
  }
}
