package io.lahar.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import org.apache.hadoop.hbase.util.Bytes;

/** The codecs that come with Lahar. */
final class Codecs {
  static final Codec<byte[]> BYTES = new Raw();
  static final Codec<String> TEXT = new Text();

  private Codecs() {}

  static ObjectMapper defaultMapper() {
    return JsonMapper.builder()
        .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
        .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
        .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
        .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
        .findAndAddModules()
        .build();
  }

  private static final class Raw implements Codec<byte[]> {
    @Override
    public byte[] encode(byte[] value) {
      return value;
    }

    @Override
    public byte[] decode(byte[] payload) {
      return payload;
    }
  }

  private static final class Text implements Codec<String> {
    @Override
    public byte[] encode(String value) throws CharacterCodingException {
      return Bytes.toBytes(UTF_8.newEncoder().encode(CharBuffer.wrap(value.toCharArray())));
    }

    @Override
    public String decode(byte[] payload) throws CharacterCodingException {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(payload)).toString();
    }
  }

  record Json<T>(ObjectReader reader, ObjectWriter writer) implements Codec<T> {
    @Override
    public byte[] encode(T value) throws IOException {
      return writer.writeValueAsBytes(value);
    }

    @Override
    public T decode(byte[] payload) throws IOException {
      return reader.readValue(payload);
    }
  }
}
