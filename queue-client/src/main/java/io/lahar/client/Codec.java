package io.lahar.client;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;

/** Turns values into payloads and back. It must be thread-safe. */
public interface Codec<T> {
  byte[] encode(T value) throws IOException;

  /** The array is the codec's to keep. */
  T decode(byte[] payload) throws IOException;

  static Codec<byte[]> bytes() {
    return Codecs.BYTES;
  }

  /** UTF-8. What is not well formed is an error, and is never replaced. */
  static Codec<String> text() {
    return Codecs.TEXT;
  }

  /** JSON through Jackson. Unknown fields are ignored, so that producers can add some first. */
  static <T> Codec<T> json(Class<T> type) {
    return json(type, Codecs.defaultMapper());
  }

  static <T> Codec<T> json(Class<T> type, ObjectMapper mapper) {
    return new Codecs.Json<>(mapper.readerFor(type), mapper.writerFor(type));
  }
}
