package io.lahar.storage.pack;

import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import io.lahar.tx.internal.Snapshot;
import java.util.List;
import java.util.stream.Stream;

/**
 * The relays that a group reads: those of its epoch, and the older ones that a rewind could not
 * have made anew.
 *
 * @param legacies one for each earlier epoch that may still have such relays
 */
public record Readership(Relay.Audience audience, List<Legacy> legacies) {
  /**
   * The events that a rewind was to deliver again, but that the queue no longer kept.
   *
   * @param epoch the one that the rewind ended
   * @param rewinder the rewind's transaction, which is later than that epoch's relays
   */
  public record Legacy(long epoch, long rewinder, long firstWriter, Snapshot floor) {
    public void writeTo(Encoder out) {
      floor.writeTo(out.number(epoch).number(rewinder).number(firstWriter));
    }

    public static Legacy readFrom(Decoder in) {
      return new Legacy(in.number(), in.number(), in.number(), Snapshot.readFrom(in));
    }
  }

  public boolean includes(Relay relay) {
    long writer = relay.origin().writer();
    return relay.audience().equals(audience)
        || (relay.audience().groupId() == audience.groupId()
            && legacies.stream()
                .anyMatch(legacy ->
                    legacy.epoch() == relay.audience().epoch()
                        && writer >= legacy.firstWriter()
                        && legacy.floor().hasEnded(writer)));
  }

  /** The legacies after a rewind. Those of which the floor has passed every relay are left out. */
  public List<Legacy> after(long rewinder, long firstWriter, Snapshot floor) {
    return Stream.concat(
            legacies.stream(),
            Stream.of(new Legacy(audience.epoch(), rewinder, firstWriter, floor)))
        .map(legacy ->
            new Legacy(
                legacy.epoch(),
                legacy.rewinder(),
                Math.max(legacy.firstWriter(), firstWriter),
                legacy.floor()))
        .filter(legacy ->
            legacy.firstWriter() <= legacy.floor().readPointer()
                && legacy.rewinder() > floor.endedThrough())
        .toList();
  }

  public void writeTo(Encoder out) {
    audience.writeTo(out);
    out.list(legacies, Legacy::writeTo);
  }

  public static Readership readFrom(Decoder in) {
    return new Readership(Relay.Audience.readFrom(in), in.list(Legacy::readFrom));
  }
}
