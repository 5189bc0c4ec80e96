package io.lahar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import io.lahar.client.Codec;
import io.lahar.client.Event;
import io.lahar.client.LaharClient;
import io.lahar.client.ManualTransaction;
import io.lahar.client.QueueRef;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.Test;

public class ProduceAndConsumeTest extends CommandTest {
  private static final String BYTE_ORDER_MARK = "\u00EF\u00BB\u00BF";

  @Test
  public void linesPassByteForByte() {
    createQueue();
    String input =
        BYTE_ORDER_MARK + "first\r\n\n\0\u00FF binary \n" + "x".repeat(200_000) + "\nno line end";
    assertThat(pipe(input, "produce", queue).assertSucceeded().err())
        .isEqualTo("Committed 5 events.\n");
    assertThat(drain()).isEqualTo(input + "\n");
    assertThat(drain()).isEmpty();
  }

  @Test
  public void withKeysAMarkAndBlankLinesAreSkipped() {
    createQueue("--key", "user");
    String first = "{\"nested\":{\"user\":null},\"user\":\"ann\",\"page\":1}";
    String second = " {\"page\":true, \"user\":7}\r";
    pipe(
            BYTE_ORDER_MARK + first + "\n\n \r\n" + second + "\n",
            "produce",
            queue,
            "--key",
            "user",
            "--key",
            "page")
        .assertSucceeded();
    assertThat(drain()).isEqualTo(first + "\n" + second + "\n");
  }

  @Test
  public void eachTransactionFromAFileHoldsExactlyTheBatch() throws IOException {
    createQueue();
    Path file = Files.writeString(folder.newFile().toPath(), "line\n".repeat(25));
    run("produce", queue, file.toString(), "--batch", "10").assertSucceeded();
    try (LaharClient lahar = LaharClient.connect(configuration());
        ManualTransaction tx = lahar.begin()) {
      Multiset<String> writers = LinkedHashMultiset.create();
      tx.take(QueueRef.of(queue, Codec.text()), "g")
          .forEach(event -> writers.add(event.id().replaceFirst("-.*", "")));
      assertThat(writers.entrySet())
          .extracting(Multiset.Entry::getCount)
          .containsExactly(10, 10, 5);
    }
  }

  @Test
  public void aBadLineIsNamedWithWhatWasCommittedBeforeIt() {
    createQueue("--key", "k");
    String good = "{\"k\":1}\n";
    Map<String, String> causes =
        ImmutableMap.<String, String>builder()
            .put("not json", "not JSON: Unrecognized token 'not'. ")
            .put("{\"k\":1", "not JSON")
            .put("{\"k\":1} {\"k\":2}", "not JSON")
            .put("{\"k\":\"\u00FF\"}", "not UTF-8")
            .put("{\"k\":1,\"deep\":" + "[".repeat(2_000), "nesting")
            .put("[1]", "not a JSON object")
            .put("{\"other\":1}", "lacks the key 'k'")
            .put("{\"k\":null}", "must be a string")
            .put("{\"k\":1,\"k\":2}", "twice")
            .put("x".repeat(Event.MAX_PAYLOAD_BYTES + 1), "8 MiB")
            .buildOrThrow();
    causes.forEach((line, cause) -> {
      String input = good + "\n" + good + good + line + "\n" + good;
      pipe(input, "produce", queue, "--key", "k", "--atomic")
          .assertFailedWith("Line 5", cause, "0 events were committed");
      pipe(input, "produce", queue, "--key", "k", "--batch", "2")
          .assertFailedWith("Line 5", cause, "3 events were committed");
    });
    assertThat(drain()).isEqualTo(good.repeat(3 * causes.size()));
    pipe(good, "produce", queue).assertFailedWith("Line 1", "lacks the key 'k'", "--key");
  }

  @Test
  public void linesFromAQuietPipeAreCommittedWithoutWaitingForMore() throws Exception {
    createQueue();
    PipedOutputStream source = new PipedOutputStream();
    InputStream in = new PipedInputStream(source);
    CompletableFuture<Run> producer =
        CompletableFuture.supplyAsync(() -> run(in, new ByteArrayOutputStream(), "produce", queue));
    source.write("whole\nhalf".getBytes(UTF_8));
    source.flush();
    assertThat(run("consume", queue, "g", "--max", "1").out()).isEqualTo("whole\n");
    source.close();
    producer.get().assertSucceeded();
    assertThat(drain()).isEqualTo("half\n");
  }

  @Test
  public void consumeTakesNoMoreThanItsMaximum() {
    createQueue();
    pipe("a\nb\nc\n", "produce", queue).assertSucceeded();
    assertThat(run("consume", queue, "g", "--max", "2").assertSucceeded().out())
        .isEqualTo("a\nb\n");
    assertThat(run("consume", queue, "g", "--max", "2", "--drain").assertSucceeded().out())
        .isEqualTo("c\n");
  }

  @Test
  public void consumeCommitsNothingThatItCouldNotWrite() {
    createQueue();
    pipe("a\nb\n", "produce", queue).assertSucceeded();
    OutputStream full =
        new OutputStream() {
          @Override
          public void write(int oneByte) throws IOException {
            throw new IOException("No space left on device");
          }
        };
    run(InputStream.nullInputStream(), full, "consume", queue, "g", "--drain")
        .assertFailedWith("No space left", "not committed");
    assertThat(drain()).isEqualTo("a\nb\n");
  }

  @Test
  public void twoConsumersPrintEachEventOnceBetweenThem() {
    createQueue();
    run("group", "resize", queue, "g", "8").assertSucceeded();
    List<String> lines = IntStream.range(0, 50_000).mapToObj(Integer::toString).toList();
    pipe(String.join("\n", lines), "produce", queue).assertSucceeded();
    CompletableFuture<String> other = CompletableFuture.supplyAsync(this::drain);
    assertThat((drain() + other.join()).lines().sorted().toList())
        .isEqualTo(lines.stream().sorted().toList());
  }

  @Test
  public void mistakesAreNamed() {
    run("produce", queue).assertFailedWith("no queue '" + queue + "'");
    createQueue();
    run("produce", queue, "absent.txt").assertFailedWith("absent.txt");
    run("produce", queue, folder.getRoot().toString()).assertFailedWith("is a folder");
    run("produce", queue, "--batch", "0").assertFailedWith("--batch");
    run("produce", queue, "--key", "cl\uFFFD").assertFailedWith("locale");
    run("consume", queue, "absent").assertFailedWith("no group 'absent'");
    run("consume", queue, "g", "--max", "many").assertFailedWith("--max");
  }
}
