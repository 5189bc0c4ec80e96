package io.lahar.storage.keyspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lahar.storage.pack.StoredEvent;
import io.lahar.tx.internal.Encoder;
import java.math.BigDecimal;
import java.util.List;
import org.locationtech.jts.shape.fractal.HilbertCode;

/** Orders the cells of a grid of latitudes and longitudes so that neighbours are mostly close. */
public record HilbertCurve() implements Atlas {
  static final int TAG = 2;

  private static final int LEVEL = 16;
  private static final int CELLS_PER_SIDE = 1 << LEVEL;
  private static final int MOST_CHARS = 64;

  @Override
  public Point locate(StoredEvent event, List<String> keys) throws Misfit {
    int row = cellOf(event, keys.get(0), "latitude", 90);
    int column = cellOf(event, keys.get(1), "longitude", 180);
    return Point.ofHash((long) HilbertCode.encode(LEVEL, column, row) << Integer.SIZE);
  }

  @Override
  public int keyCount() {
    return 2;
  }

  @Override
  public void writeTo(Encoder out) {
    out.number(TAG);
  }

  private static int cellOf(StoredEvent event, String key, String axis, int mostDegrees)
      throws Misfit {
    byte[] value = Keys.require(event, key);
    double degrees = degreesIn(value);
    if (Double.isNaN(degrees) || Math.abs(degrees) > mostDegrees) {
      throw Misfit.of(
          key, value, "which is not a " + axis + " from -" + mostDegrees + " to " + mostDegrees);
    }
    return Math.min(
        (int) ((degrees + mostDegrees) / (2 * mostDegrees) * CELLS_PER_SIDE), CELLS_PER_SIDE - 1);
  }

  // Double's own parser would take "5f" and "0x1p2".
  private static double degreesIn(byte[] value) {
    try {
      return value.length > MOST_CHARS
          ? Double.NaN
          : new BigDecimal(new String(value, UTF_8)).doubleValue();
    } catch (NumberFormatException e) {
      return Double.NaN;
    }
  }
}
