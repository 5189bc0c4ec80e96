package io.lahar.cli.advice;

import com.google.common.base.Splitter;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** What a key seems to stand for. Figures cannot tell that, so it comes from the name's words. */
enum Role {
  LATITUDE("lat", "latitude"),
  LONGITUDE("lon", "lng", "long", "longitude"),
  TIME("time", "timestamp", "ts", "date", "datetime", "at", "epoch"),
  /** Says something about an event, but not whose it is. */
  DETAIL(
      "amount",
      "price",
      "cents",
      "total",
      "quantity",
      "count",
      "size",
      "bytes",
      "duration",
      "ms",
      "status",
      "type",
      "method",
      "level",
      "agent",
      "note",
      "message",
      "text"),
  REGION("region", "country", "continent", "city", "zone", "datacenter"),
  TENANT("tenant", "org", "organization", "organisation", "company", "workspace", "team"),
  OBJECT("object", "topic", "channel", "room", "post", "feed", "followee"),
  ENTITY("user", "customer", "account", "visitor", "device", "session", "order", "id", "key"),
  UNKNOWN;

  private static final Splitter WORDS =
      Splitter.on(Pattern.compile("[^\\p{L}]+|(?<=\\p{Ll})(?=\\p{Lu})")).omitEmptyStrings();

  @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
  private final Set<String> words;

  Role(String... words) {
    this.words = Set.of(words);
  }

  /** The first role with one of the name's words, so "user_country" is a region. */
  static Role suggestedBy(String name) {
    List<String> nameWords =
        WORDS.splitToStream(name).map(word -> word.toLowerCase(Locale.ROOT)).toList();
    for (Role role : values()) {
      if (!Collections.disjoint(role.words, nameWords)) {
        return role;
      }
    }
    return UNKNOWN;
  }
}
