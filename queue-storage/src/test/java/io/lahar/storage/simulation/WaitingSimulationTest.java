package io.lahar.storage.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.Test;

/**
 * No loss, double, disorder or early delivery, on the real timers, lines, dead letters and rewinds.
 */
public class WaitingSimulationTest {
  private static final int HISTORIES = Integer.getInteger("lahar.histories", 1_000);

  @Test
  public void noHistoryBreaksAPromise() {
    long finished = 0;
    for (int seed = 0; seed < HISTORIES; seed++) {
      try {
        finished += new WaitingSimulation(seed).run();
      } catch (RuntimeException e) {
        throw new AssertionError("The history of seed " + seed + " failed.", e);
      }
    }
    assertThat(finished).isGreaterThan(20L * HISTORIES);
  }
}
