package io.lahar.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import org.junit.Test;

public class CodecTest {
  /** A payload. */
  public record Payment(String account, long cents) {}

  @Test
  public void textIsExactOrAnError() throws IOException {
    assertThat(Codec.text().decode(Codec.text().encode("å\0\uD83C\uDF0B")))
        .isEqualTo("å\0\uD83C\uDF0B");
    assertThat(Codec.text().encode("")).isEmpty();
    assertThatThrownBy(() -> Codec.text().encode("half \uD83C")).isInstanceOf(IOException.class);
    assertThatThrownBy(() -> Codec.text().decode(new byte[] {(byte) 0xFF}))
        .isInstanceOf(IOException.class);
  }

  @Test
  public void jsonIgnoresNewFieldsButNeverRoundsANumber() throws IOException {
    Codec<Payment> codec = Codec.json(Payment.class);
    assertThat(codec.encode(new Payment("a", 5)))
        .asString(UTF_8)
        .isEqualTo("{\"account\":\"a\",\"cents\":5}");
    assertThat(codec.decode("{\"account\":\"a\",\"cents\":5,\"note\":1}".getBytes(UTF_8)))
        .isEqualTo(new Payment("a", 5));
    for (String bad : List.of("{\"cents\":5.5}", "{\"cents\":5} more", "")) {
      assertThatThrownBy(() -> codec.decode(bad.getBytes(UTF_8))).isInstanceOf(IOException.class);
    }
  }
}
