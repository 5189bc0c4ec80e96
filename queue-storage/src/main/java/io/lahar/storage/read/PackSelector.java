package io.lahar.storage.read;

import io.lahar.storage.cursor.Cursor;
import io.lahar.storage.pack.EventId;
import io.lahar.storage.pack.Pack;
import io.lahar.storage.pack.StoredEvent;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides what one scan returns of each pack that it meets. It runs in the RegionServer. */
public final class PackSelector {
  private final PackQuery query;
  private int events;
  private long bytes;
  private boolean done;

  public PackSelector(PackQuery query) {
    this.query = query;
  }

  /** Whether the writer's packs are worth opening. */
  public boolean wants(long writer) {
    return query.cursor().inWindow(writer)
        && !query.invalid().contains(writer)
        && query.shortlist().next(writer) == writer;
  }

  /** The next writer after this one that may be wanted, or {@link Cursor#NO_WRITER}. */
  public long nextAfter(long writer) {
    return query.cursor().nextWriter(query.shortlist().next(writer + 1));
  }

  /** Whether the quota has run out, or the last wanted event is past. */
  public boolean isDone() {
    return done;
  }

  /**
   * Returns the part to send, or null for nothing. If the whole pack is to go, the part holds the
   * very buffer that was given.
   */
  public @Nullable PackPart select(long writer, ByteBuffer value) {
    Pack pack = new Pack(writer, value);
    if (wantsEveryEventOf(writer) && fits(pack.count(), pack.eventBytes())) {
      events += pack.count();
      bytes += pack.eventBytes();
      return new PackPart(writer, value, null);
    }

    List<StoredEvent> all = pack.events();
    List<StoredEvent> chosen = new ArrayList<>();
    for (StoredEvent stored : all) {
      for (StoredEvent copy : copiesOf(stored)) {
        if (copy.id().isAfter(query.until())) {
          done = true;
        } else if (wants(copy) && !choose(query.detail().of(copy), chosen)) {
          done = true;
          return new PackPart(writer, ByteBuffer.wrap(Pack.encode(chosen)), copy.id());
        }
      }
    }
    return chosen.isEmpty()
        ? null
        : new PackPart(
            writer, chosen.equals(all) ? value : ByteBuffer.wrap(Pack.encode(chosen)), null);
  }

  private List<StoredEvent> copiesOf(StoredEvent event) {
    EventId position = query.cursor().position();
    if (event.id().writer() == position.writer() && event.id().counter() < position.counter()) {
      return List.of();
    }
    return query.keys() == null ? List.of(event) : query.keys().copiesOf(event);
  }

  private boolean wants(StoredEvent copy) {
    return copy.id().isAfter(query.cursor().position())
        && (query.keys() == null || query.keys().accepts(copy));
  }

  /** Returns false if the quota has no room for it. */
  private boolean choose(StoredEvent event, List<StoredEvent> chosen) {
    if (!fits(1, event.sizeBytes()) && !fitsAsFirst(event)) {
      return false;
    }
    events++;
    bytes += event.sizeBytes();
    return chosen.add(event);
  }

  private boolean wantsEveryEventOf(long writer) {
    return query.keys() == null
        && query.detail() == Detail.WHOLE
        && writer != query.cursor().position().writer()
        && writer < query.until().writer();
  }

  private boolean fits(int moreEvents, int moreBytes) {
    return moreEvents <= query.quota().events() - events
        && moreBytes <= query.quota().bytes() - bytes;
  }

  private boolean fitsAsFirst(StoredEvent event) {
    return events == 0 && event.sizeBytes() <= query.quota().firstEventBytes();
  }
}
