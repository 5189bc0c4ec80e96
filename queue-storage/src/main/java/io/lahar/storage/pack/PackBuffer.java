package io.lahar.storage.pack;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lahar.tx.internal.client.CellWrite;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hbase.HConstants;

/** Gathers the events of one transaction into packs of bounded size. */
public final class PackBuffer {
  /** The column family of the events table. */
  public static final String FAMILY = "e";

  /** Under this, a pack fits the memstore's pooled chunks. One larger event is a pack by itself. */
  public static final int DEFAULT_PACK_BYTES = 128 << 10;

  private static final byte[] FAMILY_BYTES = FAMILY.getBytes(UTF_8);

  private static final int HEAP_OVERHEAD_BYTES = 200;

  private static final class OpenPack {
    final List<StoredEvent> events = new ArrayList<>();
    int bytes;
  }

  private final int maxPackBytes;
  private final Map<StoredPartition, OpenPack> open = new HashMap<>();
  private final List<CellWrite> sealed = new ArrayList<>();
  private final Set<BucketMark> marked = new HashSet<>();
  private long heapBytes;

  public PackBuffer(int maxPackBytes) {
    this.maxPackBytes = maxPackBytes;
  }

  /** Events must be added in the order of their ids. */
  public void add(Placement placement, StoredEvent event) {
    StoredPartition partition = placement.partition();
    placement.bucket().ifPresent(bucket -> mark(new BucketMark(partition, bucket), event.id()));
    OpenPack pack = open.computeIfAbsent(partition, unused -> new OpenPack());
    int bytes = event.encodedBytes();
    if (!pack.events.isEmpty() && pack.bytes + bytes > maxPackBytes) {
      seal(partition, pack);
    }
    pack.events.add(event);
    pack.bytes += bytes;
    heapBytes += bytes + HEAP_OVERHEAD_BYTES;
  }

  /** Roughly the heap that the buffered events take. */
  public long heapBytes() {
    return heapBytes;
  }

  /** The partitions that the buffered events go to. */
  public Set<StoredPartition> partitions() {
    return Collections.unmodifiableSet(open.keySet());
  }

  /** Empties the buffer, and returns a cell for each pack and mark. */
  public List<CellWrite> drain() {
    open.forEach(this::seal);
    List<CellWrite> cells = List.copyOf(sealed);
    open.clear();
    sealed.clear();
    marked.clear();
    heapBytes = 0;
    return cells;
  }

  private void mark(BucketMark mark, EventId id) {
    if (marked.add(mark)) {
      sealed.add(
          new CellWrite(
              mark.rowOf(id),
              FAMILY_BYTES,
              HConstants.EMPTY_BYTE_ARRAY,
              HConstants.EMPTY_BYTE_ARRAY));
      heapBytes += HEAP_OVERHEAD_BYTES;
    }
  }

  private void seal(StoredPartition partition, OpenPack pack) {
    byte[] row = partition.rowOf(pack.events.get(pack.events.size() - 1).id());
    sealed.add(
        new CellWrite(row, FAMILY_BYTES, HConstants.EMPTY_BYTE_ARRAY, Pack.encode(pack.events)));
    pack.events.clear();
    pack.bytes = 0;
  }
}
