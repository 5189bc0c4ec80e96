package io.lahar.storage.graph;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.lahar.storage.catalog.Records;
import io.lahar.storage.keyspace.Point;
import io.lahar.storage.keyspace.StableHash;
import io.lahar.tx.internal.client.TransactionScope;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Reads one queue's subscriptions in a transaction.
 *
 * <pre>
 * row = the queue's prefix, hash of the object (8), its length (2), the object, the page's path (1 for each level)
 * </pre>
 *
 * <p>Pages split and never merge. So a walk over them meets each subscriber once, however many
 * transactions it takes.
 */
public final class Subscriptions {
  /** Where a walk starts. */
  public static final Point START = Point.FIRST;

  private static final int MOST_BYTES_PER_READ = 1 << 20;
  private static final int OBJECTS_PER_READ = 250;

  // So many are in each page when one has just been split.
  private static final int FEW_SUBSCRIBERS = 16;

  /**
   * A part of a walk.
   *
   * @param next where to go on, or null at the end
   */
  public record Step(List<String> subscribers, @Nullable Point next) {}

  private final Records rows;
  private final byte[] prefix;
  private final Map<Point, Page> roots = new HashMap<>();

  public Subscriptions(TransactionScope tx, long queueId) {
    rows = new Records(tx.table(tx.namespace().routing()));
    prefix = Records.prefixOf(queueId);
  }

  /**
   * Walks on through whole pages, until it has at least so many subscribers.
   *
   * @param upcoming objects that are likely to be asked for next, and are read in the same call
   */
  public Step walk(byte[] object, Point from, int enough, Stream<byte[]> upcoming) {
    byte[] rootRow = rootRowOf(object);
    if (from.equals(START)) {
      if (!roots.containsKey(Point.of(object))) {
        readRoots(Stream.concat(Stream.of(object), upcoming));
      }
      Page root = requireNonNull(roots.get(Point.of(object)));
      if (!root.isSplit()) {
        return new Step(root.subscribers(), null);
      }
    }
    Records.Page found =
        rows.page(
            Bytes.add(rootRow, from.toBytes()),
            Records.endOf(rootRow),
            enough / FEW_SUBSCRIBERS + 2,
            MOST_BYTES_PER_READ);
    List<String> subscribers = new ArrayList<>();
    Point next = from;
    for (Result row : found.rows()) {
      if (subscribers.size() >= enough) {
        return new Step(subscribers, next);
      }
      Page page = Page.of(row);
      subscribers.addAll(page.subscribers());
      Point path = Point.of(Bytes.tail(row.getRow(), row.getRow().length - rootRow.length));
      next = path.followedBy(new byte[] {page.isSplit() ? 0 : Byte.MAX_VALUE});
    }
    return new Step(subscribers, found.isLast() ? null : next);
  }

  Records rows() {
    return rows;
  }

  byte[] rootRowOf(byte[] object) {
    return ByteBuffer.allocate(prefix.length + Long.BYTES + Short.BYTES + object.length)
        .put(prefix)
        .putLong(StableHash.of(object))
        .putShort((short) object.length)
        .put(object)
        .array();
  }

  private void readRoots(Stream<byte[]> objects) {
    List<Point> wanted = objects.map(Point::of).distinct().limit(OBJECTS_PER_READ).toList();
    roots.clear();
    Streams.forEachPair(
        wanted.stream(),
        rows.get(Lists.transform(wanted, object -> rootRowOf(object.toBytes()))).stream(),
        (object, row) -> roots.put(object, Page.of(row)));
  }
}
