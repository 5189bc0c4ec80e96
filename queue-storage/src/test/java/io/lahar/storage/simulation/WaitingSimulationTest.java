package io.lahar.storage.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/**
 * No loss, double, disorder or early delivery in any routing, on the real timers, lines, fan-outs,
 * dead letters and rewinds.
 */
@RunWith(Parameterized.class)
public class WaitingSimulationTest {
  private static final int HISTORIES = Integer.getInteger("lahar.histories", 100);

  @Parameterized.Parameter public Model model;

  @Parameterized.Parameters(name = "{0}")
  public static Object[] models() {
    return Model.values();
  }

  @Test
  public void noHistoryBreaksAPromise() {
    long finished = 0;
    for (int seed = 0; seed < HISTORIES; seed++) {
      try {
        finished += new WaitingSimulation(seed, model).run();
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError("The history of seed " + seed + " failed.", e);
      }
    }
    assertThat(finished).isGreaterThan(20L * HISTORIES);
  }
}
