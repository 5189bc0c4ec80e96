package io.lahar.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.lahar.client.Event;
import io.lahar.client.Routing;
import java.io.IOException;
import org.junit.Test;

/** What {@code advise} measures. */
public class AdviseFiguresTest extends FileAdviceTest {
  @Test
  public void smallInputsAreExact() throws IOException {
    JsonNode key =
        json(table("user,n", 5_000, i -> (i < 3_071 ? "u" + i : i < 4_000 ? "top" : "") + ",x"))
            .at("/keys/user");

    assertThat(key.get("exact").asBoolean()).isTrue();
    assertThat(key.get("distinct").asInt()).isEqualTo(3_072);
    assertThat(key.get("topShare").asDouble()).isEqualTo(929 / 5_000.0);
    assertThat(key.get("missingShare").asDouble()).isEqualTo(0.2);
    assertThat(key.at("/topValues/0/value").asText()).isEqualTo("top");
    assertThat(key.at("/topValues/0/count").asInt()).isEqualTo(929);
  }

  @Test
  public void largeInputsStayWithinTheStatedError() throws IOException {
    JsonNode keys =
        json(table("user,id", 200_000, i -> (i >= 170_000 ? "late" : "u" + i) + ",e" + i))
            .get("keys");

    double error = keys.at("/user/shareError").asDouble();
    assertThat(keys.at("/user/exact").asBoolean()).isFalse();
    assertThat(error).isLessThan(0.001);
    assertThat(keys.at("/user/topShare").asDouble()).isBetween(0.15, 0.15 + error + 1e-9);
    assertThat(keys.at("/user/distinct").asLong()).isCloseTo(170_001, withinPercentage(1));
    assertThat(keys.at("/id/topValues")).isEmpty();
    assertThat(keys.at("/id/topShare").asDouble()).isCloseTo(1 / 200_000.0, withinPercentage(1));
  }

  @Test
  public void theLoadIsWhatTheRoutingWouldGive() throws IOException {
    Routing routing = Routing.hash("user").partitions(16);
    int[] counts = new int[16];
    for (int i = 0; i < 1_000; i++) {
      counts[routing.partitionOf(Event.of("").key("user", "ü" + (i % 70)))]++;
    }

    JsonNode load = json(table("user", 1_000, i -> "ü" + (i % 70))).at("/keys/user/load");

    assertThat(load).hasSize(16);
    for (int partition = 0; partition < 16; partition++) {
      assertThat(load.get(partition).asDouble()).isEqualTo(counts[partition] / 1_000.0);
    }
  }

  @Test
  public void longValuesDifferEvenAtTheirEnds() throws IOException {
    assertThat(
            json(table("url", 30, i -> "x".repeat(500) + (i % 3))).at("/keys/url/distinct").asInt())
        .isEqualTo(3);
  }

  @Test
  public void jsonValuesCountAsProduceReadsThem() throws IOException {
    JsonNode key =
        json("{}\n{\"k\":7}\n{\"k\":\"7\"}\n{\"k\":7.0}\n{\"k\":\"\"}\n{\"k\":true}\n{\"k\":null}\n{\"k\":[7]}")
            .at("/keys/k");

    assertThat(key.get("distinct").asInt()).isEqualTo(4);
    assertThat(key.get("topShare").asDouble()).isEqualTo(2 / 8.0);
    assertThat(key.get("missingShare").asDouble()).isEqualTo(3 / 8.0);
  }

  @Test
  public void valuesThatOnlyLookAlikeAreCountedApartAndNamed() throws IOException {
    JsonNode advice = json("shop,city\nCafé,Oslo\nCafe\u0301,oslo.\n");

    assertThat(advice.at("/keys/shop/distinct").asInt()).isEqualTo(2);
    assertThat(warnings(advice)).contains("'shop' has both", "'Oslo' and 'oslo.'");
  }

  @Test
  public void theTextHasTheFiguresAChartAndTheCommand() {
    assertThat(advise(table("user,n", 200, i -> (i < 150 ? "u" + (i % 75) : "") + ",x")).out())
        .contains(
            "Read 200 rows of CSV.",
            "Key 'user': 75 values, missing from 25.0% of the events",
            "1.0%  'u0'",
            "100.0%  " + "#".repeat(40),
            "Recommended: entity by 'user'",
            "  lahar group create QUEUE GROUP --routing entity --key user --partitions ",
            "Warning: 'user' is missing from 50 events, first on line 152.");
  }
}
