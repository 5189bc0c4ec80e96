package io.lahar.torture.check;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Multiset;
import io.lahar.torture.check.Entry.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.Before;
import org.junit.Test;

/** The checker passes a sound history, and names each way of spoiling it. */
public class CheckerTest {
  private static final long FIRST = Transfer.of(0, 1, 10, 0);
  private static final long SECOND = Transfer.of(0, 1, 20, 1);

  private final List<Entry> history = new ArrayList<>();
  private final Books books =
      new Books(
          new HashSet<>(), new HashMap<>(Map.of(Books.paidOut(0), -30L, Books.paidIn(1), 30L)));

  @Before
  public void writeASoundHistory() {
    commit(1, Kind.ORDER, FIRST, SECOND);
    commit(2, Kind.DEBIT, FIRST, SECOND);
    commit(3, Kind.WITNESS, SECOND, FIRST);
    commit(4, Kind.CREDIT, FIRST, SECOND);
    history.add(new Entry(Kind.DEBIT, 5, new long[] {FIRST}, new long[] {1}));
    history.add(Entry.outcome(5, false));
  }

  @Test
  public void sound() {
    assertThat(violations()).isEmpty();
  }

  @Test
  public void loss() {
    books.receipts().remove(3L);
    assertThat(violations()).containsOnly(Violations.Kind.LOSS);
  }

  @Test
  public void doubled() {
    commit(6, Kind.CREDIT, SECOND);
    assertThat(violations()).containsOnly(Violations.Kind.DOUBLE);
  }

  @Test
  public void uncommittedRead() {
    history.add(new Entry(Kind.PLAIN_READ, 0, new long[0], new long[] {5}));
    assertThat(violations()).containsOnly(Violations.Kind.UNCOMMITTED_READ);
  }

  @Test
  public void keyOrder() {
    books.receipts().remove(2L);
    commit(6, Kind.DEBIT, SECOND);
    commit(7, Kind.DEBIT, FIRST);
    assertThat(violations()).containsOnly(Violations.Kind.KEY_ORDER);
  }

  @Test
  public void money() {
    books.balances().putAll(Map.of(Books.paidOut(0), -31L, Books.paidIn(1), 31L));
    assertThat(violations()).containsOnly(Violations.Kind.MONEY);
  }

  @Test
  public void outcome() {
    history.add(Entry.outcome(5, true));
    history.add(Entry.outcome(4, false));
    assertThat(violations()).containsExactly(Violations.Kind.OUTCOME, Violations.Kind.OUTCOME);
  }

  @Test
  public void aRewindAllowsAndDemandsAReplay() {
    history.add(new Entry(Kind.REWIND, 6, new long[] {7, 1}, new long[0]));
    assertThat(violations()).containsOnly(Violations.Kind.LOSS);
    commit(8, Kind.WITNESS, FIRST, SECOND);
    assertThat(violations()).isEmpty();
    commit(9, Kind.WITNESS, FIRST);
    assertThat(violations()).containsOnly(Violations.Kind.DOUBLE);
  }

  @Test
  public void early() {
    long delayed = Transfer.of(1, 0, 0, 0);
    commit(6, Kind.ORDER, delayed);
    commit(7, Kind.DEBIT, delayed);
    commit(8, Kind.WITNESS, delayed);
    commit(9, Kind.CREDIT, delayed);
    assertThat(violations()).containsOnly(Violations.Kind.EARLY);
  }

  @Test
  public void repeatedId() {
    history.add(new Entry(Kind.AUDIT, 5, new long[] {0}, new long[0]));
    assertThat(violations()).containsOnly(Violations.Kind.REPEATED_ID);
  }

  private void commit(long id, Kind kind, long... transfers) {
    history.add(new Entry(kind, id, transfers, new long[0]));
    books.receipts().add(id);
  }

  private Multiset<Violations.Kind> violations() {
    Violations found = new Violations();
    var _ = new Checker("a test", books, found, Set.of()).check(history);
    return found.counts();
  }
}
