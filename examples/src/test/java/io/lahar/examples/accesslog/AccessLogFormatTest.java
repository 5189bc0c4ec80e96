package io.lahar.examples.accesslog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Bytes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.Test;

public class AccessLogFormatTest {
  private static final String BEFORE = "192.0.2.1 - - [01/Jan/2027:00:00:00 +0000] ";

  @Test
  public void thePageIsThePathAsLoggedUpToTheQuery() {
    Map<String, String> pages =
        ImmutableMap.<String, String>builder()
            .put(
                "\"GET /a?b=c?d HTTP/1.1\" 200 1 \"http://example.com/x\" \"Agent \\\"1\\\"\"",
                "/a")
            .put("\"GET /a HTTP/1.1\" 200 1 \"-\" \"Cut off in the ag", "/a")
            .put("\"PROPFIND /A%20b/ HTTP/2.0\" 404 -", "/A%20b/")
            .put("\"GET /no-protocol\" 200 1", "/no-protocol")
            .put("\"GET /with space HTTP/1.0\" 400 1", "/with space")
            .put("\"GET /quote\\\"d HTTP/1.1\" 400 1", "/quote\\\"d")
            .put("\"OPTIONS * HTTP/1.0\" 200 1", "*")
            .put("\"GET /caf\uFFFD HTTP/1.1\" 200 1", "/caf\uFFFD")
            .put("\"GET /" + "a".repeat(8_000) + " HTTP/1.1\"", "/" + "a".repeat(8_000))
            .buildOrThrow();
    pages.forEach((rest, page) ->
        assertThat(AccessLogFormat.parse(BEFORE + rest)).contains(new Hit("192.0.2.1", page)));
  }

  @Test
  public void anyWholeAddressIsAVisitor() {
    for (String address :
        List.of("2001:db8::1", "::1", "fe80::1%eth7", "host-1.example.com", "localhost")) {
      assertThat(
              AccessLogFormat.parse(
                  address + " - Ann [Lee] [01/Jan/2027:00:00:00 +0000] \"GET / HTTP/1.1\" 200 1"))
          .contains(new Hit(address, "/"));
    }
    assertThat(AccessLogFormat.parse("\uFFFD" + BEFORE + "\"GET / HTTP/1.1\""))
        .contains(new Hit("192.0.2.1", "/"));
  }

  @Test
  public void aLineWithoutAWholeAddressAndRequestIsRejected() {
    String request = "\"GET / HTTP/1.1\" 200 1";
    Stream.of(
            BEFORE + "\"GET /cut-of",
            BEFORE + "\"GET /cut-of" + BEFORE + request,
            BEFORE + "\"-\" 408 -",
            BEFORE + "\"\" 400 0",
            BEFORE + "\"GET HTTP/1.1\" 400 0",
            BEFORE + "\"\\x16\\x03\\x01 \\x02\" 400 0",
            BEFORE.substring("192.".length()) + request,
            BEFORE.substring("192.0.2.1 ".length()) + request,
            "# " + BEFORE + request,
            "192.0.2.1 " + "[]".repeat(50_000),
            "Access log for January")
        .forEach(line -> assertThat(AccessLogFormat.parse(line)).as(line).isEmpty());
  }

  @Test
  public void linesAreFoundWhateverSavedThem() throws IOException {
    byte[] log =
        Bytes.concat(
            "\uFEFFone\r\n\r\n \t\ntwo\rthree".getBytes(UTF_8),
            new byte[] {(byte) 0xE9, '\n'},
            new byte[200_000],
            "four".getBytes(UTF_8));
    assertThat(new LogReader(new ByteArrayInputStream(log)).read(10))
        .containsExactly(
            new LogLine(1, "one"),
            new LogLine(4, "two"),
            new LogLine(5, "three\uFFFD"),
            new LogLine(6, "four"));
  }
}
