package io.lahar.storage.cursor;

import io.lahar.storage.keyspace.KeyRange;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a partition has taken out of the stream to wait. It is stored with the cursors, so a poll
 * reads no waiting event before one is due.
 *
 * <p>A resize cannot tell where the counted events lie, so only the sums over a group are true.
 *
 * @param retrying the events that wait for a retry, or behind another of their key
 * @param delayed the events that wait for their delivery time
 */
public record Aside(List<Shelf> shelves, HeldKeys held, long retrying, long delayed) {
  public static final Aside NOTHING = new Aside(List.of(), HeldKeys.NONE, 0, 0);

  Aside within(KeyRange range, boolean withCounts) {
    List<Shelf> cut =
        shelves.stream()
            .filter(shelf -> shelf.range().overlaps(range))
            .map(shelf -> new Shelf(shelf.name(), shelf.range().intersect(range), shelf.first()))
            .toList();
    return new Aside(cut, held.within(range), withCounts ? retrying : 0, withCounts ? delayed : 0);
  }

  Aside plus(Aside other) {
    return new Aside(
        Stream.concat(shelves.stream(), other.shelves.stream()).toList(),
        held.plus(other.held),
        retrying + other.retrying,
        delayed + other.delayed);
  }

  void writeTo(Encoder out) {
    held.writeTo(out.list(shelves, Shelf::writeTo));
    out.number(retrying).number(delayed);
  }

  static Aside readFrom(Decoder in) {
    return new Aside(in.list(Shelf::readFrom), HeldKeys.readFrom(in), in.number(), in.number());
  }
}
