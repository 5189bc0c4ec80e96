package io.lahar.it;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Clock;
import java.time.Instant;
import org.apache.hadoop.hbase.util.EnvironmentEdgeManager;
import org.junit.Test;

/** Keeps the layers apart. */
public class ArchitectureTest {
  private static final JavaClasses LAHAR =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("io.lahar");

  @Test
  public void theCommandsAndExamplesUseOnlyThePublicApi() {
    noClasses()
        .that()
        .resideInAnyPackage("io.lahar.cli..", "io.lahar.examples..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.lahar..internal..", "io.lahar.storage..", "io.lahar.coordinator..")
        .check(LAHAR);
  }

  @Test
  public void onlyTheCoordinatorTouchesCurator() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.lahar.coordinator..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.curator..")
        .check(LAHAR);
  }

  /** F14: a client's clock may be far off, so every time of day comes from the transaction host. */
  @Test
  public void clientsReadNoWallClock() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "io.lahar.client..", "io.lahar.coordinator..", "io.lahar.storage..", "io.lahar.tx..")
        .and()
        .doNotHaveSimpleName("Doctor")
        .should()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(Instant.class, "now")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(Clock.class, EnvironmentEdgeManager.class)
        .check(LAHAR);
  }
}
