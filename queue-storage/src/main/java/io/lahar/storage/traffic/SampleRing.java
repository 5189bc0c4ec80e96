package io.lahar.storage.traffic;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.Records;
import io.lahar.storage.cursor.Meter;
import io.lahar.storage.cursor.Progress;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.tx.internal.client.TransactionScope;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Samples of what one group has taken. Each partition overwrites a ring of rows, so a take writes
 * one now and then, and reads none.
 *
 * <pre>
 * row = the group's prefix, slot (1), partition (2), which early sample it is (1)
 * </pre>
 */
public final class SampleRing {
  private static final long SLOT_MILLIS = 4_000;
  private static final int SLOTS = 16;
  private static final long WINDOW_MILLIS = (SLOTS - 1) * SLOT_MILLIS;
  private static final int EVENTS_PER_SLOT = 8_192;
  private static final int MOST_EVENTS_PER_ROW = 512;

  // Or one small batch would stand for all that a short run takes.
  private static final int EARLY_SAMPLES = 8;

  private final TransactionScope tx;
  private final Group group;

  public SampleRing(TransactionScope tx, Group group) {
    this.tx = tx;
    this.group = group;
  }

  /**
   * Counts a partition's batch. The first one in each slot is sampled, and stands for those since
   * the last.
   */
  public Meter record(int partition, Meter meter, List<StoredEvent> taken) {
    long events = meter.eventsSince() + taken.size();
    long slot = tx.beganMillis() / SLOT_MILLIS;
    boolean early = meter.earlySamples() < EARLY_SAMPLES;
    if (taken.isEmpty() || (!early && slot == meter.sampledAtMillis() / SLOT_MILLIS)) {
      return new Meter(meter.sampledAtMillis(), events, meter.earlySamples());
    }
    List<StoredEvent> shuffled = new ArrayList<>(taken);
    Collections.shuffle(shuffled, new Random(tx.id()));
    int size =
        Math.min(
            taken.size(),
            Math.min(MOST_EVENTS_PER_ROW, EVENTS_PER_SLOT / group.partitioning().count()));
    long standsFor =
        tx.beganMillis() - meter.sampledAtMillis() > WINDOW_MILLIS ? taken.size() : events;
    Sample sample =
        new Sample(
            tx.beganMillis(),
            Sample.keysOf(group.partitioning().rule(), shuffled.subList(0, size), standsFor));
    rows()
        .put(
            Bytes.add(
                group.rowPrefix(),
                ByteBuffer.allocate(Integer.BYTES)
                    .put((byte) (slot % SLOTS))
                    .putShort((short) partition)
                    .put((byte) meter.earlySamples())
                    .array()),
            sample.encode());
    return new Meter(tx.beganMillis(), 0, meter.earlySamples() + (early ? 1 : 0));
  }

  /** Adds what the group took in the last minute in which it took anything. */
  public void addTo(Load load, List<Progress> partitions) {
    List<Sample> samples = new ArrayList<>();
    rows().forEachUnder(group.rowPrefix(), row -> samples.add(Sample.decode(row.value())));
    long since = samples.stream().mapToLong(Sample::takenAtMillis).max().orElse(0) - WINDOW_MILLIS;
    ListMultimap<Integer, Sample.Key> byPartition =
        Multimaps.index(
            samples.stream()
                .filter(sample -> sample.takenAtMillis() > since)
                .flatMap(sample -> sample.keys().stream())
                .iterator(),
            key -> group.partitioning().partitionOf(key.point()));
    byPartition
        .asMap()
        .forEach((partition, keys) -> {
          Meter meter = partitions.get(partition).meter();
          double sampled = keys.stream().mapToLong(Sample.Key::events).sum();
          load.add(
              keys,
              meter.sampledAtMillis() > since ? (sampled + meter.eventsSince()) / sampled : 1);
        });
  }

  private Records rows() {
    return new Records(tx.table(tx.namespace().routing()));
  }
}
