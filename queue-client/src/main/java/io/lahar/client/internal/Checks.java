package io.lahar.client.internal;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.base.Utf8;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.lahar.client.Event;
import io.lahar.client.Routing;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Checks what callers pass in. */
public final class Checks {
  private static final int MAX_NAME_LENGTH = 128;
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]*");
  private static final Duration LONGEST = Duration.ofDays(365);

  private Checks() {}

  @CanIgnoreReturnValue
  public static String queueName(String name) {
    return identifier("queue", name);
  }

  @CanIgnoreReturnValue
  public static String groupName(String name) {
    return identifier("group", name);
  }

  @CanIgnoreReturnValue
  public static String backupName(String name) {
    return identifier("backup", name);
  }

  @CanIgnoreReturnValue
  public static String keyName(String name) {
    return label("A key's name", name);
  }

  @CanIgnoreReturnValue
  public static List<String> keyNames(List<String> names) {
    names.forEach(Checks::keyName);
    checkArgument(
        Set.copyOf(names).size() == names.size(),
        "A routing names each key once, unlike %s.",
        names);
    return List.copyOf(names);
  }

  /** For a tenant, an object or a subscriber. */
  @CanIgnoreReturnValue
  public static String name(String what, String text) {
    int bytes = Utf8.encodedLength(text);
    checkArgument(
        bytes <= Routing.MAX_NAME_BYTES,
        "%s has at most %s bytes, not %s.",
        what,
        Routing.MAX_NAME_BYTES,
        bytes);
    return text;
  }

  @CanIgnoreReturnValue
  public static Duration bucket(Duration length) {
    checkArgument(
        length.compareTo(Duration.ofSeconds(1)) >= 0 && length.compareTo(LONGEST) <= 0,
        "A bucket must be from a second to a year, not %s.",
        length);
    return length;
  }

  @CanIgnoreReturnValue
  public static String label(String what, String text) {
    checkArgument(
        hasLegalLength(text),
        "%s has 1 to %s characters, not %s.",
        what,
        MAX_NAME_LENGTH,
        text.length());
    return text;
  }

  @CanIgnoreReturnValue
  public static int inRange(String what, int value, int most) {
    checkArgument(
        value >= 1 && value <= most, "%s must be from 1 to %s, not %s.", what, most, value);
    return value;
  }

  @CanIgnoreReturnValue
  public static Duration positive(String what, Duration value) {
    checkArgument(
        value.compareTo(Duration.ofMillis(1)) >= 0 && value.compareTo(LONGEST) <= 0,
        "%s must be from a millisecond to a year, not %s.",
        what,
        value);
    return value;
  }

  @CanIgnoreReturnValue
  public static Duration delay(String what, Duration value) {
    checkArgument(
        !value.isNegative() && value.compareTo(Event.MAX_DELAY) <= 0,
        "%s must be from zero to ten years, not %s.",
        what,
        value);
    return value;
  }

  private static String identifier(String kind, String name) {
    if (!hasLegalLength(name) || !NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "'"
              + Ascii.truncate(name, MAX_NAME_LENGTH + 10, "...")
              + "' is not a valid "
              + kind
              + " name. Use 1 to "
              + MAX_NAME_LENGTH
              + " ASCII letters, digits, dots, hyphens and underscores, and start with a letter or a digit.");
    }
    return name;
  }

  private static boolean hasLegalLength(String text) {
    return !text.isEmpty() && text.length() <= MAX_NAME_LENGTH;
  }
}
