package io.lahar.storage.keyspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Range;
import com.google.common.primitives.Longs;
import io.lahar.storage.pack.Metadata;
import io.lahar.storage.pack.StoredEvent;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the time that an event is routed by. */
public final class EventTimes {
  public static final Instant FIRST = Instant.parse("0001-01-01T00:00:00Z");
  public static final Instant END = Instant.parse("+10000-01-01T00:00:00Z");

  // Other lengths could be a date such as 20270131, or another unit.
  private static final Range<Long> EPOCH_SECONDS = Range.closedOpen(100_000_000L, 10_000_000_000L);
  private static final Range<Long> EPOCH_MILLIS =
      Range.closedOpen(100_000_000_000L, 10_000_000_000_000L);

  // Leniently, an offset may be +01, +0100 or +01:00.
  private static final DateTimeFormatter ISO =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
          .parseCaseInsensitive()
          .parseLenient()
          .appendOffset("+HH", "Z")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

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

  /** Reads ISO 8601 with an offset, or seconds or milliseconds since 1970. */
  public static Optional<Instant> parse(String text) {
    Long number = Longs.tryParse(text);
    if (number != null && EPOCH_SECONDS.contains(number)) {
      return Optional.of(Instant.ofEpochSecond(number));
    } else if (number != null && EPOCH_MILLIS.contains(number)) {
      return Optional.of(Instant.ofEpochMilli(number));
    }
    try {
      return Optional.of(OffsetDateTime.parse(text.replace(' ', 'T'), ISO).toInstant());
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }

  private static Instant parse(String key, byte[] value) throws Misfit {
    return parse(new String(value, UTF_8))
        .orElseThrow(() ->
            Misfit.of(
                key,
                value,
                "which is neither a time with an offset, such as 2027-01-31T09:00:00Z, nor seconds or milliseconds since 1970"));
  }
}
