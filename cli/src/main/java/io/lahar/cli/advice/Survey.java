package io.lahar.cli.advice;

import io.lahar.tx.LimitExceededException;
import io.lahar.tx.RefusedException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Counts events, and keeps a profile for each candidate key. */
final class Survey {
  static final int MAX_KEYS = 100;

  private static final int MAX_NAME_CHARS = 128;

  private final List<String> chosenKeys;
  private final Map<String, KeyProfile> profiles = new LinkedHashMap<>();
  private final Set<String> unseenKeys;
  private final Set<String> firstFields = new LinkedHashSet<>();
  private long events;
  private long firstPosition;

  /** With no chosen keys, every field whose name a key could have is a candidate. */
  Survey(List<String> keys) {
    chosenKeys = keys.stream().distinct().toList();
    checkKeyCount(chosenKeys.size());
    chosenKeys.forEach(key -> profiles.put(key, new KeyProfile(key)));
    unseenKeys = new HashSet<>(chosenKeys);
  }

  static void checkKeyCount(int count) {
    if (count > MAX_KEYS) {
      throw new LimitExceededException(
          "There are over "
              + MAX_KEYS
              + " candidate keys, which is the limit. Choose some with --key.");
    }
  }

  boolean hasChosenKeys() {
    return !chosenKeys.isEmpty();
  }

  List<String> chosenKeys() {
    return chosenKeys;
  }

  long events() {
    return events;
  }

  boolean wants(String name) {
    return hasChosenKeys() ? profiles.containsKey(name) : canNameAKey(name);
  }

  /** Null for a field that is no candidate. */
  @Nullable KeyProfile profileOf(String name) {
    KeyProfile profile = profiles.get(name);
    if (profile == null && wants(name)) {
      checkKeyCount(profiles.size() + 1);
      profile = new KeyProfile(name);
      if (events > 0) {
        profile.noteMissing(firstPosition);
      }
      profiles.put(name, profile);
    }
    return profile;
  }

  /** Remembers what exists, for as long as a chosen key may turn out not to. */
  void noteField(String name) {
    if (!unseenKeys.isEmpty()) {
      unseenKeys.remove(name);
      if (firstFields.size() <= MAX_KEYS && canNameAKey(name)) {
        firstFields.add(name);
      }
    }
  }

  /** Follows the values of one event. The position is its line, or its place in a sample. */
  void endEvent(long position) {
    if (events++ == 0) {
      firstPosition = position;
    }
    for (KeyProfile profile : profiles.values()) {
      if (profile.present() < events) {
        profile.noteMissing(position);
      }
    }
  }

  void refuseUnknownKeys() {
    for (String key : chosenKeys) {
      if (unseenKeys.contains(key)) {
        throw new RefusedException(
            "No event has the field "
                + Words.quote(key)
                + ". They have "
                + (firstFields.isEmpty() ? "none" : Words.list(firstFields))
                + ".");
      }
    }
  }

  List<KeyFigures> figures() {
    if (events == 0) {
      throw new RefusedException("The input has a header, but no rows below it.");
    }
    return profiles.values().stream().map(profile -> profile.figures(events)).toList();
  }

  private static boolean canNameAKey(String name) {
    return !name.isEmpty() && name.length() <= MAX_NAME_CHARS;
  }
}
