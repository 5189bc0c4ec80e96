package io.lahar.storage.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.lahar.storage.cursor.Progress;
import io.lahar.tx.FormatException;
import io.lahar.tx.LaharException;
import io.lahar.tx.NotFoundException;
import io.lahar.tx.internal.client.TransactionScope;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;

/** The queues' records and the groups' cursors, as one transaction reads and changes them. */
public final class Catalog {

  private static final byte[] QUEUE_PREFIX = {'q'};

  private final TransactionScope tx;
  private final Records queues;
  private final Records cursors;

  public Catalog(TransactionScope tx) {
    this.tx = tx;
    queues = new Records(tx.table(tx.namespace().catalog()));
    cursors = new Records(tx.table(tx.namespace().cursors()));
  }

  public Optional<QueueState> findQueue(String name) {
    return queues.get(queueRow(name)).map(QueueState::decode);
  }

  public QueueState queue(String name) {
    return findQueue(name).orElseThrow(() -> noSuchQueue(name));
  }

  public static NotFoundException noSuchQueue(String name) {
    return new NotFoundException("There is no queue '" + name + "'.");
  }

  /**
   * Every queue, in the order of names.
   *
   * @param damaged the names of those whose records cannot be read
   */
  public record Listing(List<QueueState> queues, List<String> damaged) {}

  public Listing list() {
    Listing listing = new Listing(new ArrayList<>(), new ArrayList<>());
    queues.forEachUnder(
        QUEUE_PREFIX,
        row -> {
          try {
            listing.queues().add(QueueState.decode(row.value()));
          } catch (FormatException e) {
            listing.damaged().add(Bytes.toString(row.getRow(), QUEUE_PREFIX.length));
          }
        });
    return listing;
  }

  public void save(QueueState queue) {
    put(queue);
    tx.changeCatalog();
  }

  public void delete(QueueState queue) {
    queues.delete(queueRow(queue.name()));
    tx.changeCatalog();
  }

  /** Saves the queue as {@link QueueState#tidied} leaves it, if that changes anything. */
  @CanIgnoreReturnValue
  public QueueState tidy(QueueState queue) {
    QueueState tidied = asTidied(queue);
    if (!tidied.layouts().equals(queue.layouts())) {
      save(tidied);
    } else if (!tidied.equals(queue)) {
      // Neither producers nor consumers use the floor, so their caches stay valid.
      put(tidied);
    }
    return tidied;
  }

  public QueueState asTidied(QueueState queue) {
    return queue.tidied(
        tx.id(), queue.groups().stream().flatMap(group -> progress(group).stream()).toList());
  }

  /** The progress of every partition of a group, in order. */
  public List<Progress> progress(Group group) {
    List<Progress> progress = new ArrayList<>();
    cursors.forEachUnder(group.rowPrefix(), row -> progress.add(decode(group, row)));
    if (progress.size() != group.partitioning().count()) {
      throw lostCursor(group);
    }
    return progress;
  }

  public List<Progress> progress(Group group, List<Integer> partitions) {
    List<byte[]> rows = partitions.stream().map(p -> cursorRow(group, p)).toList();
    return cursors.get(rows).stream().map(row -> decode(group, row)).toList();
  }

  public void saveProgress(Group group, int partition, Progress progress) {
    cursors.put(cursorRow(group, partition), progress.encode());
  }

  public void saveProgress(Group group, List<Progress> ofEveryPartition) {
    group.partitioning().all().forEach(p -> saveProgress(group, p, ofEveryPartition.get(p)));
  }

  /** Deletes a group's cursors, and so conflicts with each of its consumers that is at work. */
  public void deleteProgress(Group group) {
    group.partitioning().all().forEach(p -> cursors.delete(cursorRow(group, p)));
  }

  private void put(QueueState queue) {
    queues.put(queueRow(queue.name()), queue.encode());
  }

  private Progress decode(Group group, Result row) {
    if (row.isEmpty()) {
      throw lostCursor(group);
    }
    return Progress.decode(row.value());
  }

  // Versions that only an expired transaction could see may be gone, which is no damage.
  private LaharException lostCursor(Group group) {
    tx.checkNotExpired();
    return new FormatException("A cursor of group '" + group.name() + "' is missing.");
  }

  private static byte[] queueRow(String name) {
    return Bytes.add(QUEUE_PREFIX, name.getBytes(UTF_8));
  }

  private static byte[] cursorRow(Group group, int partition) {
    return Bytes.add(group.rowPrefix(), group.partitioning().rangeOf(partition).start().toBytes());
  }
}
