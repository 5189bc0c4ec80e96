package io.lahar.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** How {@code advise} reads files as people save them, and what it refuses. */
public class AdviseInputTest extends FileAdviceTest {
  private static final String HEADER = "tenant,user,note\n";
  private static final String ROWS = "acme,ann,late\nacme,bob,\nBüro,cy,ok\nzed,ann,ok\n";
  private static final String CLEAN = HEADER + ROWS;

  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  @Test
  public void savedFormsGiveTheFiguresOfACleanFile() throws IOException {
    Map<String, String> forms =
        ImmutableMap.<String, String>builder()
            .put("semicolons", CLEAN.replace(',', ';'))
            .put("tabs", CLEAN.replace(',', '\t'))
            .put("bars", CLEAN.replace(',', '|'))
            .put("declared separator", "\uFEFFsep=:\r\n" + CLEAN.replace(',', ':'))
            .put("mark and CRLF", "\uFEFF" + CLEAN.replace("\n", "\r\n"))
            .put("CR", CLEAN.replace('\n', '\r'))
            .put("no last line end", CLEAN.strip())
            .put("quotes and spaces", CLEAN.replaceAll("[^,\n]+", " \"$0\""))
            .put("spaces", CLEAN.replace(",", " , "))
            .put("empty rows", "\n" + CLEAN.replace("\n", "\n\n  \n,,\n"))
            .put("empty columns", CLEAN.replace("\n", ",,\n"))
            .put("title", "Orders, by tenant\n\n" + CLEAN)
            .put("padded title", "Orders,,\nExported,2027-01-31,\n,,\n" + CLEAN)
            .put("title over semicolons", "Orders, all\n" + CLEAN.replace(',', ';'))
            .put("unnamed index", "," + HEADER + ROWS.replaceAll("(?m)^", "7,"))
            .put("units", HEADER + "-,,(text)\n" + ROWS)
            .put("totals", CLEAN + "Total,,4\n")
            .put("code fence", "```csv\n" + CLEAN + "```\n")
            .put("joined files", CLEAN.replace("Büro", "\uFEFF" + HEADER + "Büro"))
            .buildOrThrow();
    JsonNode expected = json(CLEAN).get("keys");

    assertThat(expected.at("/tenant/distinct").asInt()).isEqualTo(3);
    for (Map.Entry<String, String> form : forms.entrySet()) {
      assertThat(json(form.getValue()).get("keys")).as(form.getKey()).isEqualTo(expected);
    }
  }

  @Test
  public void jsonLinesGiveTheFiguresOfTheSameTable() throws IOException {
    Path file = folder.newFile("events").toPath();
    Files.writeString(
        file,
        """
        \uFEFF{"tenant": "acme", "user": "ann", "note": "late", "items": [{"user": "x"}]}\r

        {"user": "bob", "tenant": "acme", "note": null}
        \uFEFF{"tenant": "B\\u00fcro", "user": "cy", "note": "ok"}
        {"tenant": "zed", "user": "ann", "note": "ok"}\
        """);

    assertThat(run(InputStream.nullInputStream(), file.toString(), "--json").json().get("keys"))
        .isEqualTo(json(CLEAN).get("keys"));
  }

  @Test
  public void aColumnIsFoundWhateverItsCaseAndSpaces() throws IOException {
    assertThat(json(" TENANT ,User,note\n" + ROWS, "--key", "tenant"))
        .isEqualTo(json(CLEAN, "--key", "tenant"));
  }

  @Test
  public void decimalCommasAreNotTakenForSeparators() throws IOException {
    assertThat(json("a;b\n1,5;2,5\n1,5;3,5\n").at("/keys/a/topValues/0/value").asText())
        .isEqualTo("1,5");
  }

  @Test
  public void aSingleColumnMayHoldSeparators() throws IOException {
    assertThat(json("tag\na\nb;c\nd\ne|f\n").at("/keys/tag/distinct").asInt()).isEqualTo(4);
  }

  @Test
  public void aQuotedLineEndStaysInItsCellAndLinesAreStillCounted() throws IOException {
    String table = "a,b\r\n\"x,\r\n\"\"y\"\"\",z\r\n\r\np,q\r\n";

    assertThat(json(table).at("/keys/a/topValues/1/value").asText()).isEqualTo("x,\r\n\"y\"");
    advise(table + "r,s,t\r\n").assertFailedWith("Line 6 has a value in column 3", "line 1");
  }

  @Test
  public void whatIsSkippedOrShortIsNamed() throws IOException {
    assertThat(warnings(json("Orders\n\n" + CLEAN + "zed,dan\nTotal,,4\n")))
        .contains("Took line 3 as the header", "Skipped line 9", "fewer cells", "first on line 8");
  }

  @Test
  public void aKeySettlesWhichRowIsTheHeader() throws IOException {
    String twoHeaders = "Sold by,Ann\n" + CLEAN;
    advise(twoHeaders).assertFailedWith("could be line 1", "or line 2", "--key");
    assertThat(json(twoHeaders, "--key", "user").get("events").asInt()).isEqualTo(4);

    String asWideAsTheTable = "Year,2027\n\ntenant,user\nacme,ann\n";
    advise(asWideAsTheTable).assertFailedWith("Line 1", "'2027' looks like data");
    assertThat(json(asWideAsTheTable, "--key", "user").get("events").asInt()).isEqualTo(1);
  }

  @Test
  public void aBadTableIsRefusedWithItsLine() {
    advise("a,b;c\nd,e;f\n").assertFailedWith("line 1", "',' or ';'", "sep=");
    advise(CLEAN + "\"open,x,y\nz,z,z\n").assertFailedWith("Line 6", "not closed");
    advise("a,b,a\nx,y,z\n").assertFailedWith("line 1", "'a' twice", "columns 1 and 3");
    advise("acme,17\nzed,18\n").assertFailedWith("Line 1 should be the header");
    advise(HEADER).assertFailedWith("no rows");
    advise(" \n").assertFailedWith("empty");
  }

  @Test
  public void aBadLineOfJsonIsRefusedWithItsNumber() {
    advise("{\"a\": 1}\n\n{\"a\": }\n").assertFailedWith("Line 3 is not a JSON object");
    advise("{\"a\": 1} {\"a\": 2}\n").assertFailedWith("Line 1", "More follows");
    advise("{\"a\": 1, \"a\": 2}\n").assertFailedWith("Line 1", "'a' twice");
    advise("[\n  {\"a\": 1}\n]\n").assertFailedWith("Line 1", "jq -c");
    advise("// Orders\n{\"a\": 1, \"b\": 2}\n").assertFailedWith("Line 1 is not a JSON object");
  }

  @Test
  public void anUnknownKeyIsNamedWithThoseThatExist() {
    advise(CLEAN, "--key", "user", "--key", "acme")
        .assertFailedWith("no column 'acme'", "'tenant', 'user', 'note'");
    advise("{\"a\": 1}\n{\"b\": 2}\n", "--key", "c").assertFailedWith("'c'", "'a', 'b'");
  }

  @Test
  public void textThatIsNotUtf8IsRefused() {
    run(new ByteArrayInputStream(CLEAN.getBytes(ISO_8859_1)), "-").assertFailedWith("not UTF-8");
  }

  @Test
  public void inputPastALimitIsRefused() throws IOException {
    String wide =
        IntStream.rangeClosed(0, 100).mapToObj(i -> "c" + i).collect(Collectors.joining(","));
    String wideTable = wide + "\n" + wide.replace('c', 'v');
    advise(wideTable).assertFailedWith("over 100 candidate keys", "--key");
    assertThat(json(wideTable, "--key", "c100").at("/keys/c100/distinct").asInt()).isEqualTo(1);
    advise(table("", 101, i -> "{\"f" + i + "\": 1}")).assertFailedWith("over 100 candidate keys");

    String endless = "x".repeat(9 << 20);
    advise(CLEAN + "\"" + endless).assertFailedWith("line 6", "8 MiB");
    advise("{\"a\": 1}\n{\"a\": \"" + endless + "\"}").assertFailedWith("line 2", "8 MiB");
    advise(CLEAN + ",".repeat(20_000)).assertFailedWith("Line 6", "16,384 columns");
  }

  @Test
  public void theLargestEventIsRead() throws IOException {
    String line = "{\"a\":\"" + "x".repeat((8 << 20) - 8) + "\"}\n";

    assertThat(json(line + line).at("/keys/a/topShare").asDouble()).isEqualTo(1);
  }

  @Test
  public void itTakesEitherAFileOrAQueue() {
    assertThat(run(InputStream.nullInputStream()).exitCode()).isEqualTo(2);
    advise(CLEAN, "--queue", "orders").assertFailedWith("either a FILE or --queue");
  }
}
