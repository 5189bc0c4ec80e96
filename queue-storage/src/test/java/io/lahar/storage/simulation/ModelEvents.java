package io.lahar.storage.simulation;

import io.lahar.storage.catalog.Floors;
import io.lahar.storage.pack.StoredPartition;
import io.lahar.storage.read.MarkQuery;
import io.lahar.storage.read.PackPart;
import io.lahar.storage.read.PackQuery;
import io.lahar.storage.read.PackScanner;
import io.lahar.storage.read.PackSelector;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.util.Bytes;

/** The events table in memory, with the real selection and eviction rules. */
final class ModelEvents implements PackScanner {
  private final NavigableMap<byte[], byte[]> packs = new TreeMap<>(Bytes.BYTES_COMPARATOR);
  private final Random random;

  ModelEvents(Random random) {
    this.random = random;
  }

  void put(byte[] row, byte[] pack) {
    packs.put(row, pack);
  }

  void undo(long writer) {
    packs.keySet().removeIf(row -> StoredPartition.writerOf(row) == writer);
  }

  void evict(Floors floors) {
    packs
        .keySet()
        .removeIf(
            row -> floors.mayEvict(StoredPartition.layoutIdOf(row), StoredPartition.writerOf(row)));
  }

  Set<Long> writers() {
    return packs.keySet().stream().map(StoredPartition::writerOf).collect(Collectors.toSet());
  }

  @Override
  public List<PackPart> scan(byte[] startRow, byte[] stopRow, PackQuery sent) {
    PackQuery query = PackQuery.decode(sent.encode());
    PackSelector selector = new PackSelector(query);
    List<PackPart> parts = new ArrayList<>();
    byte[] row = packs.ceilingKey(startRow);
    while (row != null && Bytes.compareTo(row, stopRow) < 0 && !selector.isDone()) {
      // A region may end, or move, between any two rows.
      selector = random.nextInt(20) == 0 ? new PackSelector(query) : selector;
      long writer = StoredPartition.writerOf(row);
      if (selector.wants(writer)) {
        Optional.ofNullable(selector.select(writer, ByteBuffer.wrap(packs.get(row))))
            .ifPresent(parts::add);
        row = packs.higherKey(row);
      } else {
        row = packs.ceilingKey(StoredPartition.firstRowOf(selector.nextAfter(writer), row));
      }
    }
    return parts;
  }

  @Override
  public void scan(byte[] startRow, byte[] stopRow, MarkQuery sent, LongConsumer writers) {
    MarkQuery query = MarkQuery.decode(sent.encode());
    byte[] row = packs.ceilingKey(startRow);
    while (row != null && Bytes.compareTo(row, stopRow) < 0) {
      if (query.wants(row)) {
        writers.accept(StoredPartition.writerOf(row));
      }
      row = query.wants(row) ? packs.higherKey(row) : packs.ceilingKey(query.nextAfter(row));
    }
  }
}
