package io.lahar.storage.pack;

import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * The value of one row: events that one transaction wrote to one partition, in order.
 *
 * <pre>
 * pack  = version, codec, count of events, sum of their sizes, event...
 * event = counter, length, metadata, length, payload
 * </pre>
 */
public final class Pack {
  private static final int VERSION = 1;
  private static final int UNCOMPRESSED = 0;

  private final long writer;
  private final Decoder in;
  private final int count;
  private final int eventBytes;

  /** Reads only the header. The events can then be read once. */
  public Pack(long writer, ByteBuffer value) {
    this.writer = writer;
    in = Decoder.ofVersion("pack", VERSION, value);
    long codec = in.number();
    if (codec != UNCOMPRESSED) {
      throw in.damaged("no compression has the id " + codec);
    }
    count = in.count();
    eventBytes = in.count();
  }

  public static byte[] encode(List<StoredEvent> events) {
    int eventBytes = 0;
    int framingBytes = 0;
    for (StoredEvent event : events) {
      eventBytes += event.sizeBytes();
      framingBytes +=
          Encoder.sizeOf(event.id().counter())
              + Encoder.sizeOf(event.metadata().remaining())
              + Encoder.sizeOf(event.payload().remaining());
    }
    int headerBytes = 2 + Encoder.sizeOf(events.size()) + Encoder.sizeOf(eventBytes);
    Encoder out = new Encoder(headerBytes + framingBytes + eventBytes);
    out.number(VERSION).number(UNCOMPRESSED).number(events.size()).number(eventBytes);
    for (StoredEvent event : events) {
      out.number(event.id().counter());
      out.number(event.metadata().remaining()).raw(event.metadata());
      out.number(event.payload().remaining()).raw(event.payload());
    }
    return out.finish();
  }

  public int count() {
    return count;
  }

  public int eventBytes() {
    return eventBytes;
  }

  /** The events, as views of the pack's own bytes. */
  public List<StoredEvent> events() {
    List<StoredEvent> events = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      events.add(new StoredEvent(new EventId(writer, in.number()), in.view(), in.view()));
    }
    if (in.hasMore()) {
      throw in.damaged("bytes follow the last event");
    }
    return events;
  }
}
