package io.lahar.storage.keyspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.tx.internal.Encoder;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.util.Bytes;

/** Reads the keys that rules route on. */
public final class Keys {
  /** For a value that becomes part of a point, and so of row keys. */
  public static final int MAX_NAME_BYTES = 1_024;

  private Keys() {}

  static byte[] require(StoredEvent event, String key) throws Misfit {
    byte[] value = event.key(key);
    if (value == null) {
      throw Misfit.lacking("the key '" + key + "'");
    }
    return value;
  }

  static byte[] requireName(StoredEvent event, String key) throws Misfit {
    return checkName(key, require(event, key));
  }

  static byte[] checkName(String key, byte[] value) throws Misfit {
    if (value.length > MAX_NAME_BYTES) {
      throw Misfit.of(key, value, "which is over " + MAX_NAME_BYTES + " bytes long");
    }
    return value;
  }

  static String label(StoredEvent event, List<String> keys) {
    return keys.stream()
        .map(event::key)
        .map(value -> value == null ? "" : shown(value))
        .collect(Collectors.joining(","));
  }

  /** Bytes that are not UTF-8 are written as HBase's shell writes them. */
  static String shown(byte[] value) {
    return Utf8.isWellFormed(value) ? new String(value, UTF_8) : Bytes.toStringBinary(value);
  }

  static void writeNames(List<String> keys, Encoder out) {
    out.list(keys, (key, item) -> item.text(key));
  }
}
