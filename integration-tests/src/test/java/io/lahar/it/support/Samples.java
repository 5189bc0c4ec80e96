package io.lahar.it.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.io.Resources;
import io.lahar.tx.FormatException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Properties;
import java.util.Random;
import java.util.function.Function;

/** The samples of format version 1, which every later release must go on reading. */
public final class Samples {
  private static final int DAMAGED_COPIES = 3_000;

  private Samples() {}

  /** Returns a sample, once it is seen to be what today's code writes. */
  public static byte[] matching(String name, byte[] written) throws IOException {
    Properties samples = new Properties();
    try (InputStream in = Resources.getResource("formats-v1.properties").openStream()) {
      samples.load(in);
    }
    assertThat(samples.getProperty(name))
        .withFailMessage("The sample differs from: %s=%s", name, HexFormat.of().formatHex(written))
        .isEqualTo(HexFormat.of().formatHex(written));
    return written;
  }

  /**
   * The value is written as its sample and read back from it, and damage never crashes the reader.
   */
  public static <T> void check(
      String name, T value, Function<T, byte[]> encode, Function<byte[], T> decode)
      throws IOException {
    byte[] sample = matching(name, encode.apply(value));
    assertThat(encode.apply(decode.apply(sample))).isEqualTo(sample);
    checkDamage(sample, decode);
  }

  /**
   * Another version is refused with both, and other damage gives a format error or another value.
   */
  public static void checkDamage(byte[] sound, Function<byte[], ?> reader) {
    byte[] newer = sound.clone();
    newer[0] = 99;
    assertThatThrownBy(() -> reader.apply(newer))
        .isInstanceOf(FormatException.class)
        .hasMessageContainingAll("version 99", "version 1");

    Random random = new Random(4);
    for (int i = 0; i < DAMAGED_COPIES; i++) {
      byte[] damaged =
          Arrays.copyOf(
              sound, random.nextBoolean() ? sound.length : 1 + random.nextInt(sound.length));
      damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
      assertThat(catchThrowable(() -> reader.apply(damaged)))
          .as(HexFormat.of().formatHex(damaged))
          .satisfiesAnyOf(
              error -> assertThat(error).isNull(),
              error -> assertThat(error).isInstanceOf(FormatException.class));
    }
  }
}
