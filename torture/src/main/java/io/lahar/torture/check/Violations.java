package io.lahar.torture.check;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.List;

/** The broken promises that a run has found: all are counted, and the first of each kind kept. */
public final class Violations {
  private static final int EXAMPLES_PER_KIND = 5;

  /** The ways in which Lahar could be wrong. */
  public enum Kind {
    LOSS,
    DOUBLE,
    UNCOMMITTED_READ,
    KEY_ORDER,
    EARLY,
    MONEY,
    OUTCOME,
    REPEATED_ID,
    NO_RECOVERY,
    ERROR_IN_FAILOVER
  }

  private final Multiset<Kind> counts = EnumMultiset.create(Kind.class);
  private final List<String> examples = new ArrayList<>();

  public synchronized void add(Kind kind, String detail) {
    if (counts.add(kind, 1) < EXAMPLES_PER_KIND) {
      examples.add(kind + ": " + detail);
    }
  }

  public synchronized Multiset<Kind> counts() {
    return ImmutableMultiset.copyOf(counts);
  }

  public synchronized List<String> examples() {
    return List.copyOf(examples);
  }
}
