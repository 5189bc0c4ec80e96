package io.lahar.storage.read;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.lahar.storage.catalog.Layout;
import io.lahar.storage.cursor.Cursor;
import io.lahar.storage.keyspace.TimeRule;
import io.lahar.storage.pack.BucketMark;
import io.lahar.storage.pack.EventId;
import io.lahar.storage.pack.StoredPartition;
import io.lahar.tx.internal.IdSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * Where a layout holds events in a window. A window's transactions have ended, so what is found
 * empty stays empty. Thread-safe.
 */
public final class Occupancy {
  private static final int MAX_REMEMBERED_PARTITIONS = 200_000;
  private static final int MAX_REMEMBERED_WRITERS = 500_000;
  private static final int WRITERS_PER_LOOKUP = 20_000;
  private static final int WRITERS_PER_QUERY = 1_000;
  private static final int WEIGHT_OF_A_KEY = 20;

  private record Window(long layoutId, Cursor cursor, long lastWriter) {}

  private record Lookup(StoredPartition partition, TimeRule.Buckets buckets, Cursor window) {}

  private record Found(long from, Shortlist shortlist) {}

  private final Cache<Window, List<StoredPartition>> occupied =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(MAX_REMEMBERED_PARTITIONS)
          .weigher((Window window, List<StoredPartition> partitions) ->
              WEIGHT_OF_A_KEY + partitions.size())
          .build();
  private final Cache<Lookup, Found> marked =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(MAX_REMEMBERED_WRITERS)
          .weigher((Lookup lookup, Found found) ->
              5 * WEIGHT_OF_A_KEY + found.shortlist().writers().size())
          .build();

  /**
   * Each range of a group has to look in every partition of a layout with another routing. The
   * ranges start from the same cursor, so the first one finds out for all which are empty.
   */
  List<StoredPartition> partitionsOf(
      Layout layout, Cursor cursor, long lastWriter, PackScanner scanner) {
    Window window = new Window(layout.id(), cursor.after(EventId.START), lastWriter);
    List<StoredPartition> partitions = occupied.getIfPresent(window);
    if (partitions == null) {
      partitions =
          layout.partitioning().all().stream()
              .flatMap(layout::stripesOf)
              .filter(partition -> holdsAny(window, partition, scanner))
              .toList();
      occupied.put(window, partitions);
    }
    return partitions;
  }

  /** The next writers of the window that have events in the buckets. */
  Shortlist writersOf(
      StoredPartition partition,
      TimeRule.Buckets buckets,
      Cursor cursor,
      long from,
      PackScanner scanner) {
    Lookup lookup = new Lookup(partition, buckets, cursor.after(EventId.START));
    Found found = marked.getIfPresent(lookup);
    if (found == null || from < found.from() || from > found.shortlist().through()) {
      found = new Found(from, readMarks(lookup, from, scanner));
      marked.put(lookup, found);
    }
    return found.shortlist().from(from, WRITERS_PER_QUERY);
  }

  private static boolean holdsAny(Window window, StoredPartition partition, PackScanner scanner) {
    return new Lane(partition, window.lastWriter(), null, from -> Shortlist.OPEN)
        .fetch(scanner, window.cursor(), EventId.END, IdSet.EMPTY, new Quota(1, 0, 0), Detail.IDS);
  }

  private static Shortlist readMarks(Lookup lookup, long from, PackScanner scanner) {
    long through = lookup.window().target().readPointer();
    NavigableSet<Long> least = new TreeSet<>();
    scanner.scan(
        new BucketMark(lookup.partition(), lookup.buckets().first()).rowOf(EventId.START),
        new BucketMark(lookup.partition(), lookup.buckets().last()).rowOf(EventId.END),
        new MarkQuery(from, through),
        writer -> {
          if (least.add(writer) && least.size() > WRITERS_PER_LOOKUP) {
            least.pollLast();
          }
        });
    return Shortlist.ofFirst(
        WRITERS_PER_LOOKUP, least.stream().mapToLong(Long::longValue), through);
  }
}
