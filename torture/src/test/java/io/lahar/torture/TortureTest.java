package io.lahar.torture;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.Test;

/** A short seeded run, which deals each kind of fault once. */
public class TortureTest {
  @Test
  public void f18_noFaultBreaksAPromise() throws Exception {
    // Under the build's folder, so that the evidence of a failure stays.
    Path folder =
        Files.createTempDirectory(
            Files.createDirectories(Path.of("target").toAbsolutePath()), "run-");
    Plan everyFaultOnce = new Plan(Duration.ZERO, 1, List.of(Fault.values()), Plan.USUAL_RATE);

    Report report = everyFaultOnce.carryOut(folder, System.out::println);

    assertThat(report.violations())
        .as("the violations, with their evidence in %s", folder)
        .isEmpty();
    assertThat(report.faults()).contains(Fault.KILL_HOST, Fault.FREEZE_HOST);
    assertThat(report.events()).isPositive();
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
