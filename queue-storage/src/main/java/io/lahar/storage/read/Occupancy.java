package io.lahar.storage.read;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.lahar.storage.catalog.Layout;
import io.lahar.storage.cursor.Cursor;
import io.lahar.storage.pack.EventId;
import io.lahar.storage.pack.StoredPartition;
import io.lahar.tx.internal.IdSet;
import java.util.List;

/**
 * Which partitions of a layout hold events in a window. Thread-safe.
 *
 * <p>Each range of a group has to look in every partition of a layout with another routing. The
 * ranges start from the same cursor, so the first one finds out for all which of those are empty.
 */
public final class Occupancy {
  private static final int MAX_REMEMBERED_PARTITIONS = 200_000;

  private record Window(long layoutId, Cursor cursor, long lastWriter) {}

  // A window's transactions have ended, so a partition that is empty there stays empty.
  private final Cache<Window, List<Integer>> occupied =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(MAX_REMEMBERED_PARTITIONS)
          .weigher((Window window, List<Integer> partitions) -> 20 + partitions.size())
          .build();

  List<Integer> of(Layout layout, Cursor cursor, long lastWriter, PackScanner scanner) {
    Window window = new Window(layout.id(), cursor.after(EventId.START), lastWriter);
    List<Integer> partitions = occupied.getIfPresent(window);
    if (partitions == null) {
      partitions =
          layout.partitioning().all().stream()
              .filter(partition -> holdsAny(window, partition, scanner))
              .toList();
      occupied.put(window, partitions);
    }
    return partitions;
  }

  private static boolean holdsAny(Window window, int partition, PackScanner scanner) {
    return new Lane(new StoredPartition(window.layoutId(), partition), window.lastWriter(), null)
        .fetch(scanner, window.cursor(), IdSet.EMPTY, new Quota(1, 0, 0), true);
  }
}
