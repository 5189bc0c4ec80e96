package io.lahar.cli;

import io.lahar.client.Event;
import io.lahar.tx.LimitExceededException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Splits a stream at each line feed, and changes no other byte. */
final class LineReader {
  private static final int BUFFER_BYTES = 64 << 10;

  /** Hears when the reader has used up its input and may have to wait for more. */
  interface Listener {
    void beforeRead() throws IOException;
  }

  private final InputStream in;
  private final Listener listener;
  private final byte[] buffer = new byte[BUFFER_BYTES];
  private int start;
  private int end;
  private long number;
  private boolean ended;

  LineReader(InputStream in, Listener listener) {
    this.in = in;
    this.listener = listener;
  }

  /** The number of the line that was last asked for, from 1. */
  long number() {
    return number;
  }

  /** Returns the next line without its line feed, or null at the end. */
  byte @Nullable [] next() throws IOException {
    number++;
    ByteArrayOutputStream earlierParts = new ByteArrayOutputStream(0);
    while (start < end || fill()) {
      int stop = start;
      while (stop < end && buffer[stop] != '\n') {
        stop++;
      }
      if (earlierParts.size() + stop - start > Event.MAX_PAYLOAD_BYTES) {
        throw new LimitExceededException("The line is over the limit of 8 MiB for an event.");
      }
      earlierParts.write(buffer, start, stop - start);
      start = stop + 1;
      if (stop < end) {
        return earlierParts.toByteArray();
      }
    }
    return earlierParts.size() == 0 ? null : earlierParts.toByteArray();
  }

  private boolean fill() throws IOException {
    if (!ended) {
      listener.beforeRead();
      start = 0;
      end = in.read(buffer);
      ended = end < 0;
    }
    return !ended;
  }
}
