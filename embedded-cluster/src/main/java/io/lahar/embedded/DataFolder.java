package io.lahar.embedded;

import io.lahar.tx.RefusedException;
import io.lahar.tx.internal.Backoff;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;

/** The folder of one embedded cluster, on which one server runs at a time. */
final class DataFolder {
  private static final Duration LOCK_PATIENCE = Duration.ofMillis(500);

  // Closing any channel to a file drops the whole process's lock on it, so none may open a second.
  private static final Set<Path> LOCKED_HERE = new HashSet<>();

  private final Path root;

  DataFolder(Path root) {
    this.root = root.toAbsolutePath().normalize();
  }

  Path hbase() {
    return root.resolve("hbase");
  }

  Path zooKeeper() {
    return root.resolve("zookeeper");
  }

  Path scratch() {
    return root.resolve("tmp");
  }

  /** The lock ends with the process, however that ends. */
  Closeable lock() throws IOException {
    Files.createDirectories(root);
    Path real = root.toRealPath();
    synchronized (LOCKED_HERE) {
      if (LOCKED_HERE.contains(real)) {
        throw inUse();
      }
      FileChannel channel =
          FileChannel.open(lockFile(), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      // A client that looks for the server holds the lock for a moment.
      Backoff backoff = new Backoff(LOCK_PATIENCE);
      while (channel.tryLock() == null) {
        if (!backoff.pause()) {
          channel.close();
          throw inUse();
        }
      }
      Files.deleteIfExists(clientSettingsFile());
      LOCKED_HERE.add(real);
      return () -> {
        synchronized (LOCKED_HERE) {
          channel.close();
          LOCKED_HERE.remove(real);
        }
      };
    }
  }

  /** Tells clients where the server is, in a file that any HBase client can read. */
  Closeable publish(String zooKeeper) throws IOException {
    Configuration settings = new Configuration(false);
    settings.set(HConstants.ZOOKEEPER_QUORUM, zooKeeper);
    Path draft = root.resolve("hbase-site.draft");
    try (OutputStream out = Files.newOutputStream(draft)) {
      settings.writeXml(out);
    }
    Files.move(draft, clientSettingsFile(), StandardCopyOption.ATOMIC_MOVE);
    return () -> Files.deleteIfExists(clientSettingsFile());
  }

  /** The address of ZooKeeper, if a server is running and ready. */
  Optional<String> runningServer() throws IOException {
    if (!Files.exists(clientSettingsFile()) || !isLocked()) {
      return Optional.empty();
    }
    Configuration settings = new Configuration(false);
    settings.addResource(new ByteArrayInputStream(Files.readAllBytes(clientSettingsFile())));
    return Optional.ofNullable(settings.get(HConstants.ZOOKEEPER_QUORUM));
  }

  private boolean isLocked() throws IOException {
    synchronized (LOCKED_HERE) {
      if (LOCKED_HERE.contains(root.toRealPath())) {
        return true;
      }
      try (FileChannel channel = FileChannel.open(lockFile(), StandardOpenOption.READ)) {
        return channel.tryLock(0, Long.MAX_VALUE, true) == null;
      }
    }
  }

  private RefusedException inUse() {
    return new RefusedException("A server is already running on " + root + ".");
  }

  private Path lockFile() {
    return root.resolve("server.lock");
  }

  private Path clientSettingsFile() {
    return root.resolve("hbase-site.xml");
  }
}
