package io.lahar.storage.waiting;

import com.google.common.base.Ascii;
import com.google.common.collect.Sets;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.util.Set;

/**
 * How an event has fared.
 *
 * @param count the attempts that it has used
 * @param setAsideAt when it last failed or was put off, as a transaction id
 * @param error what its last attempt ended with, once it has none left
 */
public record Attempts(int count, long setAsideAt, Set<Trait> traits, String error) {
  public static final Attempts NONE = new Attempts(0, 0, Set.of(), "");

  private static final int MOST_ERROR_CHARS = 4_000;

  /** What is known of an event. The order is part of the stored format. */
  public enum Trait {
    /** A handler has thrown on it. */
    FAILED,
    /** It failed before and after another event succeeded, so it is no sign of an outage. */
    OWN_FAULT,
    /** It has no attempt left, and dies once it is clear that no outage was the cause. */
    SPENT,
    /** A process died while handling it. */
    CRASHED
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }

  /** The last attempt is made again, and not counted again, if it may have failed in an outage. */
  public Attempts plusOne() {
    return has(Trait.SPENT) ? this : new Attempts(count + 1, setAsideAt, traits, error);
  }

  public Attempts setAside(long at) {
    return new Attempts(count, at, traits, error);
  }

  public Attempts with(Trait trait) {
    return new Attempts(
        count, setAsideAt, Sets.immutableEnumSet(Sets.union(traits, Set.of(trait))), error);
  }

  public Attempts without(Trait trait) {
    return new Attempts(
        count, setAsideAt, Sets.immutableEnumSet(Sets.difference(traits, Set.of(trait))), error);
  }

  public Attempts withError(String text) {
    return new Attempts(count, setAsideAt, traits, Ascii.truncate(text, MOST_ERROR_CHARS, "..."));
  }

  @SuppressWarnings("EnumOrdinal")
  void writeTo(Encoder out) {
    out.number(count)
        .number(setAsideAt)
        .list(traits, (trait, item) -> item.number(trait.ordinal()))
        .text(error);
  }

  static Attempts readFrom(Decoder in) {
    return new Attempts(
        in.numberUpTo(Integer.MAX_VALUE),
        in.number(),
        Sets.immutableEnumSet(in.<Trait>list(trait -> trait.oneOf(Trait.values()))),
        in.text());
  }
}
