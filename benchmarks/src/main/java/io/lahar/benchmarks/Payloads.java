package io.lahar.benchmarks;

import com.google.common.primitives.Longs;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/** Random payloads, each of which starts with a number that names it and picks its key. */
final class Payloads {
  static final int KEYS = 10_000;
  private static final int NOISE_BYTES = 4 << 20;

  private final byte[] noise = new byte[NOISE_BYTES];
  private final int size;

  Payloads(int size) {
    this.size = size;
    new Random(1).nextBytes(noise);
  }

  byte[] next() {
    ThreadLocalRandom random = ThreadLocalRandom.current();
    int from = random.nextInt(NOISE_BYTES - size);
    return ByteBuffer.wrap(Arrays.copyOfRange(noise, from, from + size))
        .putLong(random.nextLong())
        .array();
  }

  List<byte[]> next(int count) {
    return Stream.generate(this::next).limit(count).toList();
  }

  static long nameOf(byte[] payload) {
    return Longs.fromByteArray(payload);
  }

  static int keyOf(byte[] payload) {
    return Math.floorMod(nameOf(payload), KEYS);
  }
}
