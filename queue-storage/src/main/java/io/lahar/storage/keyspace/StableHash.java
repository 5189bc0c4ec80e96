package io.lahar.storage.keyspace;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;

/** FarmHash Fingerprint64. Stored data depends on it, so it can never change. */
public final class StableHash {
  private static final HashFunction FINGERPRINT = Hashing.farmHashFingerprint64();

  private StableHash() {}

  public static long of(byte[] bytes) {
    return FINGERPRINT.hashBytes(bytes).asLong();
  }

  public static long of(long number) {
    return of(Longs.toByteArray(number));
  }
}
