package io.lahar.torture;

import io.lahar.torture.check.Violations;
import io.lahar.torture.cluster.Launcher;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/**
 * What a run is to do.
 *
 * @param time for how long it causes faults; it goes on until each kind has come once
 * @param rate how many transfers the clients order in a second, if they can
 */
record Plan(Duration time, long seed, List<Fault> faults, double rate) {
  static final int USUAL_RATE = 4_000;

  /** Runs in an empty folder, and leaves the histories, the logs and the cluster's data there. */
  Report carryOut(Path folder, Consumer<String> say) throws IOException, InterruptedException {
    Violations violations = new Violations();
    try (Launcher launcher = new Launcher(folder);
        Rig rig = new Rig(launcher, folder, rate)) {
      try {
        return new Run(rig, this, violations, say).perform();
      } finally {
        launcher.dumpThreads();
      }
    } finally {
      violations.examples().forEach(say);
    }
  }
}
