package io.lahar.torture.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.Test;

/** The checker of routed notices passes a sound history, and names each way of spoiling it. */
public class NoticeCheckerTest {
  private static final long FIRST = Transfer.of(0, 1, 10, 0);
  private static final long SECOND = Transfer.of(0, 8, 10, 16);
  private static final long UNSENT = Transfer.of(0, 1, 10, 1);

  @Test
  public void sound() {
    assertThat(violationsOf(FIRST, 0, FIRST, 1, SECOND, 0)).isEmpty();
  }

  @Test
  public void aPlaceIsLeftOut() {
    assertThat(violationsOf(FIRST, 0, SECOND, 0)).containsExactly(Violations.Kind.LOSS);
  }

  @Test
  public void aPlaceGetsItTwice() {
    assertThat(violationsOf(FIRST, 0, FIRST, 1, SECOND, 0, SECOND, 0))
        .containsExactly(Violations.Kind.DOUBLE);
  }

  @Test
  public void keyOrder() {
    assertThat(violationsOf(SECOND, 0, FIRST, 0, FIRST, 1))
        .containsExactly(Violations.Kind.KEY_ORDER);
  }

  private static List<Violations.Kind> violationsOf(long... deliveries) {
    List<Violations.Kind> found = new ArrayList<>();
    new NoticeChecker(Entry.Kind.BY_PLACE, (kind, _) -> found.add(kind))
        .check(
            LongStream.of(FIRST, UNSENT, SECOND),
            List.of(new Entry(Entry.Kind.BY_PLACE, 1, deliveries, new long[0])));
    return found;
  }
}
