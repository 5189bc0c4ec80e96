package io.lahar.tx.internal;

import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.Collection;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** An immutable, sorted set of longs, such as transaction ids. */
public final class IdSet {
  public static final IdSet EMPTY = new IdSet(new long[0]);

  private final long[] ids;

  private IdSet(long[] ids) {
    this.ids = ids;
  }

  public static IdSet of(long... ids) {
    return sorting(ids.clone());
  }

  public static IdSet of(LongStream ids) {
    return sorting(ids.toArray());
  }

  public static IdSet of(Collection<Long> ids) {
    return sorting(Longs.toArray(ids));
  }

  private static IdSet sorting(long[] ids) {
    Arrays.sort(ids);
    int size = 0;
    for (long id : ids) {
      if (size == 0 || id != ids[size - 1]) {
        ids[size++] = id;
      }
    }
    return new IdSet(size == ids.length ? ids : Arrays.copyOf(ids, size));
  }

  public boolean contains(long id) {
    return Arrays.binarySearch(ids, id) >= 0;
  }

  public int size() {
    return ids.length;
  }

  /** The member at a place in the order. */
  public long get(int index) {
    return ids[index];
  }

  /** How many members are less than the id, which is the index of the first one that is not. */
  public int countBelow(long id) {
    int index = Arrays.binarySearch(ids, id);
    return index >= 0 ? index : -index - 1;
  }

  /** The members that are not greater than the id. */
  public IdSet upTo(long id) {
    int count = countBelow(id) + (contains(id) ? 1 : 0);
    return count == ids.length ? this : new IdSet(Arrays.copyOf(ids, count));
  }

  public LongStream stream() {
    return Arrays.stream(ids);
  }

  /** Writes the gaps between members, which are far smaller than the members. */
  public void writeTo(Encoder out) {
    out.number(ids.length);
    long previous = 0;
    for (long id : ids) {
      out.number(id - previous);
      previous = id;
    }
  }

  public static IdSet readFrom(Decoder in) {
    long[] ids = new long[in.count()];
    long previous = 0;
    for (int i = 0; i < ids.length; i++) {
      ids[i] = previous + in.number();
      if (i > 0 && ids[i] <= previous) {
        throw in.damaged("ids are out of order");
      }
      previous = ids[i];
    }
    return new IdSet(ids);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof IdSet that && Arrays.equals(ids, that.ids);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(ids);
  }

  @Override
  public String toString() {
    return Arrays.toString(ids);
  }
}
