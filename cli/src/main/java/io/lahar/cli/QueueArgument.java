package io.lahar.cli;

import io.lahar.client.Codec;
import io.lahar.client.QueueRef;
import picocli.CommandLine.Parameters;

/** The queue that a command names first. */
final class QueueArgument {
  @Parameters(index = "0", paramLabel = "QUEUE", description = "The queue's name.")
  String name = "";

  QueueRef<byte[]> ref() {
    return QueueRef.of(name, Codec.bytes());
  }
}
