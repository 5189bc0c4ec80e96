package io.lahar.tx.internal.protocol;

import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.util.List;

/** The requests that share one RPC, with the version of the invalid list that the caller holds. */
public record Call(long invalidVersion, List<Request> requests) {
  static final int PROTOCOL_VERSION = 1;

  public byte[] encode() {
    return Encoder.ofVersion(PROTOCOL_VERSION)
        .number(invalidVersion)
        .list(requests, Request::writeTo)
        .finish();
  }

  public static Call decode(byte[] bytes) {
    Decoder in = Decoder.ofVersion("call to the transaction host", PROTOCOL_VERSION, bytes);
    return new Call(in.number(), in.list(Request::readFrom));
  }
}
