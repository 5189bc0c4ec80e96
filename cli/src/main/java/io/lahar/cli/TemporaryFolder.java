package io.lahar.cli;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;

/** A folder that is deleted when it is closed, or when a signal ends the process first. */
final class TemporaryFolder implements Closeable {
  private final Path path;

  TemporaryFolder() throws IOException {
    path = Files.createTempDirectory("lahar-");
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  Path path() {
    return path;
  }

  // After a signal HBase is still running, and may add a file while the others are deleted.
  @Override
  public void close() {
    for (int attempts = 10; attempts > 0 && Files.exists(path); attempts--) {
      var _ = FileUtils.deleteQuietly(path.toFile());
    }
  }
}
