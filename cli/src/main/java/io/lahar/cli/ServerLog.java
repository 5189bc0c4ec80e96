package io.lahar.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.apache.log4j.PatternLayout;
import org.apache.log4j.RollingFileAppender;

/** Sends HBase's log to a file of bounded size. */
final class ServerLog {
  private ServerLog() {}

  static Path writeIn(Path folder) throws IOException {
    Path file = Files.createDirectories(folder).resolve("server.log");
    RollingFileAppender appender =
        new RollingFileAppender(
            new PatternLayout("%d{ISO8601} %-5p [%t] %c{2}: %m%n"), file.toString());
    appender.setMaxFileSize("20MB");
    appender.setMaxBackupIndex(2);
    Logger.getRootLogger().addAppender(appender);
    Logger.getRootLogger().setLevel(Level.INFO);
    return file;
  }
}
