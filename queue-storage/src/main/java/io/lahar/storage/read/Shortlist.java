package io.lahar.storage.read;

import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import io.lahar.tx.internal.IdSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Of the transactions up to an id, the only ones that can have written what a read wants. */
public record Shortlist(IdSet writers, long through) {
  /** Rules nobody out. */
  public static final Shortlist OPEN = new Shortlist(IdSet.EMPTY, 0);

  /** Lists the least of the writers, who must be all that there are up to the id. */
  static Shortlist ofFirst(int most, LongStream ascending, long through) {
    long[] first = ascending.limit(most).toArray();
    return new Shortlist(IdSet.of(first), first.length < most ? through : first[most - 1]);
  }

  /** The least id from the given one on that is not ruled out. */
  long next(long from) {
    if (from > through) {
      return from;
    }
    int place = writers.countBelow(from);
    return place < writers.size() ? writers.get(place) : through + 1;
  }

  Shortlist from(long writer, int most) {
    return ofFirst(
        most,
        IntStream.range(writers.countBelow(writer), writers.size()).mapToLong(writers::get),
        through);
  }

  void writeTo(Encoder out) {
    writers.writeTo(out);
    out.number(through);
  }

  static Shortlist readFrom(Decoder in) {
    return new Shortlist(IdSet.readFrom(in), in.number());
  }
}
