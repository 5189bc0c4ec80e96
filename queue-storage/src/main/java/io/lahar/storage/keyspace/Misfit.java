package io.lahar.storage.keyspace;

import com.google.common.base.Ascii;

/** A routing has no place for an event. It has no stack trace, since a scan may meet millions. */
public final class Misfit extends Exception {
  private static final int MOST_SHOWN_CHARS = 100;

  private final boolean lacksKey;

  private Misfit(String message, boolean lacksKey) {
    super(message, null, false, false);
    this.lacksKey = lacksKey;
  }

  static Misfit lacking(String what) {
    return new Misfit("The event lacks " + what, true);
  }

  static Misfit of(String key, byte[] value, String fault) {
    return new Misfit(
        "The key '"
            + key
            + "' is '"
            + Ascii.truncate(Keys.shown(value), MOST_SHOWN_CHARS, "...")
            + "', "
            + fault,
        false);
  }

  static Misfit of(String sentence) {
    return new Misfit(sentence, false);
  }

  public boolean lacksKey() {
    return lacksKey;
  }
}
