package io.lahar.storage.keyspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Range;
import com.google.common.primitives.Longs;
import io.lahar.storage.pack.Metadata;
import io.lahar.storage.pack.StoredEvent;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/** Reads the time that an event is routed by. */
public final class EventTimes {
  public static final Instant FIRST = Instant.parse("0001-01-01T00:00:00Z");
  public static final Instant END = Instant.parse("+10000-01-01T00:00:00Z");

  // Other lengths could be a date such as 20270131, or another unit.
  private static final Range<Long> EPOCH_SECONDS = Range.closedOpen(100_000_000L, 10_000_000_000L);
  private static final Range<Long> EPOCH_MILLIS =
      Range.closedOpen(100_000_000_000L, 10_000_000_000_000L);

  private EventTimes() {}

  static long millisOf(StoredEvent event, @Nullable String key) throws Misfit {
    Instant time =
        key == null
            ? Metadata.decode(event.metadata()).eventTime()
            : parse(key, Keys.require(event, key));
    if (time == null) {
      throw Misfit.lacking("an event time");
    } else if (time.isBefore(FIRST) || !time.isBefore(END)) {
      throw Misfit.of("The time is " + time + ", which is not in the years 1 to 9999");
    }
    return time.toEpochMilli();
  }

  private static Instant parse(String key, byte[] value) throws Misfit {
    String text = new String(value, UTF_8);
    Long number = Longs.tryParse(text);
    if (number != null && EPOCH_SECONDS.contains(number)) {
      return Instant.ofEpochSecond(number);
    } else if (number != null && EPOCH_MILLIS.contains(number)) {
      return Instant.ofEpochMilli(number);
    }
    try {
      return OffsetDateTime.parse(text.replace(' ', 'T')).toInstant();
    } catch (DateTimeParseException e) {
      throw Misfit.of(
          key,
          value,
          "which is neither a time with an offset, such as 2027-01-31T09:00:00Z, nor seconds or milliseconds since 1970");
    }
  }
}
