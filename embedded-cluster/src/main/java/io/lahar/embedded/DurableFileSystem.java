package io.lahar.embedded;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.channels.FileChannel;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Local files with the durability that HBase expects of HDFS.
 *
 * <p>Hadoop's usual local file system ignores a flush, so a killed process loses its log. The raw
 * one flushes, but does not sync a store file before HBase discards the log that it replaces.
 */
public final class DurableFileSystem extends RawLocalFileSystem {
  // Hadoop caches file systems by scheme, so under "file" whoever came first would choose the
  // class.
  private static final String SCHEME = "durable";
  private static final URI ROOT = URI.create(SCHEME + ":///");

  private boolean fsync = true;

  /** Makes the settings know this file system, and returns the folder's name in it. */
  static String register(Configuration settings, java.nio.file.Path folder) throws IOException {
    // HBase refuses to start unless Hadoop has cached some file system, and so has a shutdown hook.
    var _ = getLocal(settings);
    settings.set("fs." + SCHEME + ".impl", DurableFileSystem.class.getName());
    settings.setBoolean("fs." + SCHEME + ".impl.disable.cache", true);
    return SCHEME + ":" + folder;
  }

  @Override
  public void initialize(URI uri, Configuration settings) throws IOException {
    super.initialize(uri, settings);
    fsync = settings.getBoolean("hbase.wal.hsync", true);
  }

  @Override
  public URI getUri() {
    return ROOT;
  }

  @Override
  public String getScheme() {
    return SCHEME;
  }

  @Override
  protected OutputStream createOutputStreamWithMode(
      Path file, boolean append, FsPermission permission) throws IOException {
    OutputStream raw = super.createOutputStreamWithMode(file, append, permission);
    syncParent(file);
    return new FSDataOutputStream(raw, null) {
      private boolean closed;

      @Override
      public void close() throws IOException {
        try (raw) {
          if (fsync && !closed) {
            closed = true;
            hsync();
          }
        }
      }
    };
  }

  @Override
  protected boolean mkOneDirWithMode(Path folder, File local, FsPermission permission)
      throws IOException {
    boolean made = super.mkOneDirWithMode(folder, local, permission);
    if (made) {
      syncParent(folder);
    }
    return made;
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    boolean renamed = super.rename(from, to);
    if (renamed) {
      syncParent(to);
    }
    return renamed;
  }

  /** Leaves out the permissions, which Hadoop can read only under the scheme "file". */
  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    FileStatus raw = super.getFileStatus(path);
    return new FileStatus(
        raw.getLen(),
        raw.isDirectory(),
        1,
        raw.getBlockSize(),
        raw.getModificationTime(),
        raw.getPath());
  }

  /** Leaves it to the process's umask. Hadoop would start a chmod process for every new file. */
  @Override
  public void setPermission(Path path, FsPermission permission) {}

  private void syncParent(Path path) throws IOException {
    if (fsync) {
      try (FileChannel parent = FileChannel.open(pathToFile(path.getParent()).toPath())) {
        parent.force(true);
      }
    }
  }
}
