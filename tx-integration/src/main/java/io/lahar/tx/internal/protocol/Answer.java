package io.lahar.tx.internal.protocol;

import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import io.lahar.tx.internal.InvalidList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A reply for each request of a {@link Call}, and the invalid list if the caller's is behind. */
public record Answer(@Nullable InvalidList invalid, List<Reply> replies) {
  public byte[] encode() {
    return Encoder.ofVersion(Call.PROTOCOL_VERSION)
        .optional(invalid, InvalidList::writeTo)
        .list(replies, Reply::writeTo)
        .finish();
  }

  public static Answer decode(byte[] bytes) {
    Decoder in = Decoder.ofVersion("transaction host's answer", Call.PROTOCOL_VERSION, bytes);
    return new Answer(in.optional(InvalidList::readFrom), in.list(Reply::readFrom));
  }
}
