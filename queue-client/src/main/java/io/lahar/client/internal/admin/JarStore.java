package io.lahar.client.internal.admin;

import com.google.common.hash.Hashing;
import io.lahar.tx.RefusedException;
import io.lahar.tx.internal.Coprocessors;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.util.UUID;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;

/** Puts the coprocessor's jar where the servers can load it. */
final class JarStore {
  private static final FsPermission READABLE_BY_ALL = FsPermission.valueOf("-rw-r--r--");
  private static final int DIGEST_CHARS = 16;

  private JarStore() {}

  /** Names the copy after its content, because a server keeps what it has loaded by its path. */
  static String upload(Configuration settings, java.nio.file.Path jar, URI folder) {
    try {
      byte[] content = Files.readAllBytes(jar);
      checkIsCoprocessor(jar);
      FileSystem files = FileSystem.get(folder, settings);
      String digest = Hashing.sha256().hashBytes(content).toString().substring(0, DIGEST_CHARS);
      Path target =
          files.makeQualified(new Path(new Path(folder), "lahar-coprocessor-" + digest + ".jar"));
      if (!files.exists(target)) {
        Path draft = target.suffix("." + UUID.randomUUID());
        try (OutputStream out = FileSystem.create(files, draft, READABLE_BY_ALL)) {
          out.write(content);
        }
        if (!files.rename(draft, target) && !(files.exists(target) && files.delete(draft, false))) {
          throw new IOException("cannot rename " + draft);
        }
      }
      return target.toString();
    } catch (IOException e) {
      throw new RefusedException("Cannot copy " + jar + " to " + folder + ": " + e, e);
    }
  }

  // HBase's own error for such a file advises turning its sanity checks off.
  private static void checkIsCoprocessor(java.nio.file.Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      if (zip.getEntry(Coprocessors.HOST.replace('.', '/') + ".class") == null) {
        throw new ZipException("it lacks " + Coprocessors.HOST);
      }
    } catch (ZipException e) {
      throw new RefusedException(
          jar + " is not Lahar's coprocessor jar: " + e.getMessage() + ".", e);
    }
  }
}
