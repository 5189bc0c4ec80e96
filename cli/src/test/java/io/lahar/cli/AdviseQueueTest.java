package io.lahar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.lahar.client.Codec;
import io.lahar.client.Event;
import io.lahar.client.LaharClient;
import io.lahar.client.QueueRef;
import io.lahar.client.Routing;
import io.lahar.client.Worker;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.junit.Test;

/** {@code advise --queue}, on a real queue. */
public class AdviseQueueTest extends CommandTest {
  private static final int EVENTS = 200;

  private final QueueRef<byte[]> ref = QueueRef.of(queue, Codec.bytes());

  @Test
  public void itSamplesKeysAndPayloadsAndForetellsTheLoad() throws Exception {
    AtomicIntegerArray delivered = new AtomicIntegerArray(16);
    try (LaharClient lahar = LaharClient.connect(configuration())) {
      lahar.admin().createQueue(ref);
      lahar.admin().createGroup(ref, "g", Routing.hash("user").partitions(16));
      run("advise", "--queue", queue).assertFailedWith("keeps no events");
      lahar.inTransaction(tx -> {
        for (int i = 0; i < EVENTS; i++) {
          String tenant = i < 40 ? "big" : "t" + (i % 20);
          String payload = i == 199 ? "text" : "{\"tenant\": \"" + tenant + "\", \"user\": 1}";
          byte[] notText = {(byte) 0xff, (byte) (i % 50 + 0x80)};
          tx.enqueue(ref, Event.of(payload.getBytes(UTF_8)).key("user", notText));
        }
      });

      JsonNode advice = checkedAdvice();

      try (Worker worker =
          lahar
              .worker(ref, "g")
              .stopAfter(EVENTS)
              .start((_, batch) ->
                  batch.forEach(each -> delivered.incrementAndGet(each.partition())))) {
        worker.awaitStop();
      }
      for (int partition = 0; partition < delivered.length(); partition++) {
        assertThat(advice.at("/keys/user/load/" + partition).asDouble())
            .isEqualTo((double) delivered.get(partition) / EVENTS);
      }
    }
  }

  private JsonNode checkedAdvice() throws IOException {
    run("advise", "--queue", queue, "--key", "shop").assertFailedWith("'shop'", "'user', 'tenant'");
    assertThat(run("advise", "--queue", queue).assertSucceeded().out())
        .contains(
            "a sample of 200 events, the oldest",
            "lahar group create " + queue + " GROUP --routing tenant --key tenant",
            "Producers must set it",
            "1 event whose payload is not a JSON object");
    JsonNode advice = run("advise", "--queue", queue, "--json").json();
    assertThat(advice.at("/keys/user/distinct").asInt()).isEqualTo(50);
    assertThat(advice.at("/keys/tenant/topShare").asDouble()).isEqualTo(0.2);
    assertThat(advice.at("/keys/tenant/missingShare").asDouble()).isEqualTo(1.0 / EVENTS);
    return advice;
  }
}
