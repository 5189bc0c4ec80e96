package io.lahar.torture.check;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import com.google.common.io.MoreFiles;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One process's record of what it did, in a file that survives {@code kill -9}. Thread-safe. */
public final class History {
  private final FileOutputStream file;

  /** Starts a new file in the folder. */
  public History(Path folder) throws IOException {
    file =
        new FileOutputStream(
            Files.createTempFile(Files.createDirectories(folder), "", ".history").toFile());
  }

  @SuppressWarnings("EnumOrdinal") // A history is read by the run that wrote it.
  public synchronized void add(Entry entry) {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    out.writeByte(entry.kind().ordinal());
    out.writeLong(entry.id());
    for (long[] list : List.of(entry.values(), entry.sources())) {
      out.writeInt(list.length);
      Arrays.stream(list).forEach(out::writeLong);
    }
    try {
      file.write(out.toByteArray());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads every history in a folder, as far as each has been written. */
  @SuppressWarnings("EnumOrdinal")
  public static List<Entry> readAll(Path folder) throws IOException {
    List<Entry> entries = new ArrayList<>();
    for (Path path : MoreFiles.listFiles(folder)) {
      try (DataInputStream in =
          new DataInputStream(new BufferedInputStream(Files.newInputStream(path)))) {
        while (true) {
          entries.add(
              new Entry(
                  Entry.Kind.values()[in.readByte()], in.readLong(), readLongs(in), readLongs(in)));
        }
      } catch (EOFException e) {
        // A record that a kill cut short belongs to a commit that was never sent.
      }
    }
    return entries;
  }

  private static long[] readLongs(DataInputStream in) throws IOException {
    byte[] bytes = new byte[in.readInt() * Long.BYTES];
    in.readFully(bytes);
    long[] list = new long[bytes.length / Long.BYTES];
    ByteBuffer.wrap(bytes).asLongBuffer().get(list);
    return list;
  }
}
