package io.lahar.cli.advice;

import com.google.common.primitives.Doubles;
import com.google.common.primitives.Longs;
import io.lahar.client.Routing;
import java.time.Duration;
import java.time.Instant;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks whether a key's values are the times or coordinates that a routing could read. */
final class ValueCheck {
  // Parsing every time would cost more than all the rest of the reading.
  private static final int CHECKED_IN_FULL = 100_000;
  private static final int LATER_STEP = 100;

  /** The first value that is not what the key's name suggests. */
  record Misfit(Role expected, String value, long position) {}

  /** The role that the values bear out, and for times how long a period they cover. */
  record Result(Role role, Duration span, Optional<Misfit> misfit) {}

  private final Role suggested;
  private final LongSummaryStatistics epochSeconds = new LongSummaryStatistics();
  private long values;
  private @Nullable Misfit misfit;

  ValueCheck(Role suggested) {
    this.suggested = suggested;
  }

  void add(String value, long position) {
    if (misfit == null
        && (++values <= CHECKED_IN_FULL || values % LATER_STEP == 0)
        && !fits(value)) {
      misfit = new Misfit(suggested, value, position);
    }
  }

  Result result() {
    if (misfit == null && epochSeconds.getCount() > 0) {
      Duration span = Duration.ofSeconds(epochSeconds.getMax() - epochSeconds.getMin());
      return new Result(Role.TIME, span, Optional.empty());
    }
    return switch (suggested) {
      case TIME, LATITUDE, LONGITUDE ->
          new Result(
              misfit == null ? suggested : Role.DETAIL, Duration.ZERO, Optional.ofNullable(misfit));
      default -> new Result(suggested, Duration.ZERO, Optional.empty());
    };
  }

  private boolean fits(String value) {
    return switch (suggested) {
      case LATITUDE -> isWithin(value, 90);
      case LONGITUDE -> isWithin(value, 180);
      case TIME -> addTime(value);
      // Ten digits under another name are more likely an id than a time.
      default -> Longs.tryParse(value) == null && addTime(value);
    };
  }

  private static boolean isWithin(String value, int degrees) {
    Double number = Doubles.tryParse(value);
    return number != null && Math.abs(number) <= degrees;
  }

  private boolean addTime(String value) {
    Optional<Instant> time = Routing.readTime(value);
    time.ifPresent(found -> epochSeconds.accept(found.getEpochSecond()));
    return time.isPresent();
  }
}
