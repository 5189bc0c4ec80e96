package io.lahar.storage.keyspace;

import io.lahar.storage.pack.StoredEvent;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.util.List;

/** Finds the point of the place that some keys of an event name. */
public sealed interface Atlas permits Atlas.HashedRegions, RegionMap, HilbertCurve {
  Point locate(StoredEvent event, List<String> keys) throws Misfit;

  /** How many keys name one place. */
  default int keyCount() {
    return 1;
  }

  /** Whether it has every place of the other, at the same point. */
  default boolean includes(Atlas other) {
    return equals(other);
  }

  /** Whether the same places have the same points. */
  default boolean isAlike(Atlas other) {
    return equals(other);
  }

  void writeTo(Encoder out);

  static Atlas readFrom(Decoder in) {
    return switch (in.numberUpTo(HilbertCurve.TAG)) {
      case HashedRegions.TAG -> new HashedRegions();
      case RegionMap.TAG -> RegionMap.readFrom(in);
      default -> new HilbertCurve();
    };
  }

  /** Any region code, by its hash. */
  record HashedRegions() implements Atlas {
    static final int TAG = 0;

    @Override
    public Point locate(StoredEvent event, List<String> keys) throws Misfit {
      return new HashRule(keys).place(event);
    }

    @Override
    public void writeTo(Encoder out) {
      out.number(TAG);
    }
  }
}
