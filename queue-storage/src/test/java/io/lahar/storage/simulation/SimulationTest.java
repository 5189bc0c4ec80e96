package io.lahar.storage.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.stream.LongStream;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** Promises 2, 4, 5 and 7, on the real cursor, routing, layout and floor logic. */
@RunWith(Parameterized.class)
public class SimulationTest {
  private static final int HISTORIES = Integer.getInteger("lahar.histories", 1_000);

  @Parameterized.Parameter public Shortcut shortcut;

  @Parameterized.Parameters(name = "{0}")
  public static Object[] shortcuts() {
    return Shortcut.values();
  }

  @Test
  public void onlyAShortcutBreaksAPromise() {
    if (shortcut == Shortcut.NONE) {
      assertThat(LongStream.range(0, HISTORIES).map(SimulationTest::deliveriesOf).sum())
          .isGreaterThan(20L * HISTORIES);
    } else {
      assertThat(LongStream.range(0, HISTORIES).anyMatch(this::showsTheExpectedViolation))
          .as("some history shows %s", shortcut.result)
          .isTrue();
    }
  }

  private static long deliveriesOf(long seed) {
    try {
      return new Simulation(seed, Shortcut.NONE).run();
    } catch (RuntimeException e) {
      throw new AssertionError("The history of seed " + seed + " failed.", e);
    }
  }

  private boolean showsTheExpectedViolation(long seed) {
    Throwable failure = catchThrowable(() -> new Simulation(seed, shortcut).run());
    return failure instanceof Violation violation && violation.kind == shortcut.result;
  }
}
