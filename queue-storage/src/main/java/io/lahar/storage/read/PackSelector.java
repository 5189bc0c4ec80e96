package io.lahar.storage.read;

import io.lahar.storage.cursor.Cursor;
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
    return query.cursor().inWindow(writer) && !query.invalid().contains(writer);
  }

  /** The next writer after this one that may be wanted, or {@link Cursor#NO_WRITER}. */
  public long nextAfter(long writer) {
    return query.cursor().nextWriter(writer + 1);
  }

  /** Whether the quota has run out. */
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

    List<StoredEvent> chosen = new ArrayList<>();
    for (StoredEvent stored : pack.events()) {
      if (!stored.id().isAfter(query.cursor().position())
          || (query.keys() != null && !query.keys().accepts(stored))) {
        continue;
      }
      StoredEvent event = query.idsOnly() ? stored.idOnly() : stored;
      if (!fits(1, event.sizeBytes()) && !fitsAsFirst(event)) {
        done = true;
        return new PackPart(writer, ByteBuffer.wrap(Pack.encode(chosen)), event.id());
      }
      chosen.add(event);
      events++;
      bytes += event.sizeBytes();
    }
    return chosen.isEmpty()
        ? null
        : new PackPart(writer, ByteBuffer.wrap(Pack.encode(chosen)), null);
  }

  private boolean wantsEveryEventOf(long writer) {
    return query.keys() == null && !query.idsOnly() && writer != query.cursor().position().writer();
  }

  private boolean fits(int moreEvents, int moreBytes) {
    return moreEvents <= query.quota().events() - events
        && moreBytes <= query.quota().bytes() - bytes;
  }

  private boolean fitsAsFirst(StoredEvent event) {
    return events == 0 && event.sizeBytes() <= query.quota().firstEventBytes();
  }
}
