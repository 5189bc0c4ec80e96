package io.lahar.cli.advice;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingLong;

import com.google.common.base.Utf8;
import io.lahar.client.Event;
import io.lahar.client.Routing;
import java.util.List;
import java.util.stream.Stream;
import org.apache.datasketches.frequencies.ErrorType;
import org.apache.datasketches.frequencies.FrequentItemsSketch;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.TgtHllType;
import org.apache.hadoop.hbase.util.Bytes;

/** Gathers one key's figures, in memory that does not grow with the input. */
final class KeyProfile {
  // Three quarters of the slots hold values, and counts are exact until those are full.
  private static final int FREQUENT_SLOTS = 4_096;
  private static final int LOG_DISTINCT_BUCKETS = 16;
  private static final int TOP_VALUES = 10;
  private static final Event<String> BARE_EVENT = Event.of("");

  private final String name;
  private final Routing routing;
  private final ValueCheck check;
  private final FrequentItemsSketch<KeyValue> frequent = new FrequentItemsSketch<>(FREQUENT_SLOTS);
  private final HllSketch distinct = new HllSketch(LOG_DISTINCT_BUCKETS, TgtHllType.HLL_8);
  private final Load load = new Load();
  private long firstMissing;

  KeyProfile(String name) {
    this.name = name;
    routing = Routing.hash(name).partitions(Load.FINEST);
    check = new ValueCheck(Role.suggestedBy(name));
  }

  void add(String text, long position) {
    byte[] bytes = text.getBytes(UTF_8);
    add(KeyValue.of(text, bytes), bytes, position);
  }

  void add(byte[] bytes, long position) {
    add(
        Utf8.isWellFormed(bytes)
            ? KeyValue.of(new String(bytes, UTF_8), bytes)
            : KeyValue.describedAs(Bytes.toStringBinary(bytes), bytes),
        bytes,
        position);
  }

  private void add(KeyValue value, byte[] bytes, long position) {
    frequent.update(value);
    distinct.update(bytes);
    load.add(routing.partitionOf(BARE_EVENT.key(name, bytes)));
    check.add(value.text(), position);
  }

  long present() {
    return frequent.getStreamLength();
  }

  void noteMissing(long position) {
    if (firstMissing == 0) {
      firstMissing = position;
    }
  }

  KeyFigures figures(long events) {
    long countError = frequent.getMaximumError();
    List<KeyFigures.Frequent> ranked =
        Stream.of(frequent.getFrequentItems(ErrorType.NO_FALSE_POSITIVES))
            .map(row -> new KeyFigures.Frequent(row.getItem(), row.getEstimate(), events))
            .sorted(
                comparingLong(KeyFigures.Frequent::count)
                    .reversed()
                    .thenComparing(each -> each.value().text()))
            .toList();
    return new KeyFigures(
        name,
        check.result(),
        events,
        present(),
        firstMissing,
        countError == 0
            ? frequent.getNumActiveItems()
            : Math.min(Math.round(distinct.getEstimate()), present()),
        countError,
        ranked.stream().limit(TOP_VALUES).toList(),
        LookAlikes.among(ranked.stream().map(KeyFigures.Frequent::value).toList()),
        load);
  }
}
