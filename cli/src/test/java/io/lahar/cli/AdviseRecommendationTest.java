package io.lahar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.junit.Test;

/** What {@code advise} concludes from its figures. */
public class AdviseRecommendationTest extends FileAdviceTest {
  private static final int ROWS = 10_000;
  private static final String CREATE = "lahar group create QUEUE GROUP ";
  private static final Instant START = Instant.parse("2027-01-01T00:00:00Z");

  @Test
  public void anEvenKeyGetsAnEntityRouting() throws IOException {
    JsonNode advice =
        json(table("id,user,amount", ROWS, i -> i + ",u" + (i % 900) + "," + (i % 999)));

    assertThat(command(advice)).isEqualTo(CREATE + "--routing entity --key user --partitions 16");
    assertThat(warnings(advice)).isEmpty();
  }

  @Test
  public void aTenantFitsFromATenthOfTheTraffic() throws IOException {
    JsonNode below = json(skewed("shop", 999), "--key", "shop");
    JsonNode at = json(skewed("shop", 1_000), "--key", "shop");

    assertThat(command(below)).isEqualTo(CREATE + "--routing entity --key shop --partitions 8");
    assertThat(warnings(below)).isEmpty();
    assertThat(command(at)).isEqualTo(CREATE + "--routing tenant --key shop --partitions 16");
    assertThat(followUps(at)).containsExactly("lahar group isolate QUEUE GROUP big");
    assertThat(at.at("/recommendation/reason").asText())
        .contains("has 10.0%", "tenant routing fits");
    assertThat(warnings(at)).isEmpty();
  }

  @Test
  public void aVeryHeavyTenantIsSpreadByASecondKey() throws IOException {
    JsonNode advice = json(skewed("tenantId", 4_999));

    assertThat(followUps(advice))
        .containsExactly("lahar group isolate QUEUE GROUP big --key user --partitions 8");
    assertThat(advice.at("/recommendation/reason").asText()).contains("49.9%");
    assertThat(warnings(advice)).isEmpty();
  }

  @Test
  public void atHalfTheTrafficShardingByTheKeyWillNotHelp() throws IOException {
    JsonNode alone = json(skewed("tenant", 5_000), "--key", "tenant");
    JsonNode withOthers = json(skewed("tenant", 5_000));

    assertThat(warnings(alone)).contains("sharding by 'tenant' will not help");
    assertThat(command(alone)).isEqualTo(CREATE + "--partitions 16");
    assertThat(warnings(withOthers)).contains("sharding by 'tenant' will not help");
    assertThat(command(withOthers)).contains("--routing entity --key user");
  }

  @Test
  public void equalTenantsAreNotIsolated() throws IOException {
    JsonNode advice = json(table("tenant", ROWS, i -> "t" + (i % 5)));

    assertThat(command(advice)).endsWith("--routing tenant --key tenant --partitions 4");
    assertThat(followUps(advice)).isEmpty();
  }

  @Test
  public void aKeyThatEveryEventHasComesFirst() throws IOException {
    assertThat(
            command(
                json(
                    table("tenant,user", ROWS, i -> (i < 3_000 ? "" : i % 50) + ",u" + (i % 900)))))
        .contains("--key user");
  }

  @Test
  public void placesGetAGeoRouting() throws IOException {
    assertThat(command(json(table("Country", ROWS, i -> "c" + (i % 9)))))
        .isEqualTo(CREATE + "--routing geo --key Country --partitions 8");
    assertThat(
            command(
                json(
                    table(
                        "to_lng,from_lng,from_lat",
                        ROWS,
                        i -> (i % 99) + "," + (i % 170) + ".5,-" + (i % 80) + ".5"))))
        .isEqualTo(CREATE + "--routing geo --key from_lat --key from_lng --partitions 16");
  }

  @Test
  public void coordinatesOffTheGlobeAreNamed() throws IOException {
    JsonNode advice = json(table("lat,lon", 200, i -> i + "," + (i % 100)));

    assertThat(command(advice)).doesNotContain("geo");
    assertThat(warnings(advice)).contains("'lat' has '91' on line 93, which is not a latitude");
  }

  @Test
  public void thingsToSubscribeToGetAGraphRouting() throws IOException {
    assertThat(command(json(table("channel_id", ROWS, i -> "c" + (i % 900)))))
        .isEqualTo(CREATE + "--routing graph --key channel_id --partitions 16");
  }

  @Test
  public void timesGetBucketsThatSuitTheirSpan() throws IOException {
    assertThat(command(json(table("seen", ROWS, i -> START.plusSeconds(i).toString()))))
        .isEqualTo(CREATE + "--routing time --key seen --bucket 1h --partitions 16");
    assertThat(command(json(table("ts", ROWS, i -> "" + START.plusSeconds(i).toEpochMilli()))))
        .contains("--routing time --key ts --bucket 1h");
    assertThat(command(json(table("createdAt", ROWS, i -> "" + (1_800_000_000L + 600L * i)))))
        .contains("--routing time --key createdAt --bucket 1d");
  }

  @Test
  public void otherDigitsAndLocalTimesAreNotTimes() throws IOException {
    assertThat(command(json(table("phone", ROWS, i -> "" + (1_800_000_000L + (i % 900))))))
        .contains("--routing entity");
    JsonNode local = json(table("time", 50, i -> "2027-01-01 09:00:" + (10 + i)));
    assertThat(command(local)).doesNotContain("--routing");
    assertThat(warnings(local)).contains("'2027-01-01 09:00:10' on line 2", "offset");
  }

  @Test
  public void aKeyWhoseValuesNeverRepeatIsUsedOnlyIfChosen() throws IOException {
    String unique = table("serial", ROWS, i -> "s" + i);

    assertThat(command(json(unique))).isEqualTo(CREATE + "--partitions 16");
    assertThat(command(json(unique, "--key", "serial"))).contains("--routing entity --key serial");
  }

  @Test
  public void aShellReadsBackTheUsersTextAsItWas() throws Exception {
    for (String name : List.of("it's $(echo a) *", "Büro \\n", "a\033[2J\n'\\\u009b7")) {
      String cell = "\"" + name + "\"";
      JsonNode advice = json(table(cell, 100, i -> i < 20 ? cell : "t" + i));

      assertThat(wordsOf(command(advice))).containsSequence("--key", name, "--partitions");
      assertThat(wordsOf(followUps(advice).getFirst())).endsWith("GROUP", name);
    }
  }

  @Test
  public void textThatCouldBeAnOptionOrIsCutShortIsNotPassedAsItIs() throws IOException {
    JsonNode advice =
        json(table("-t", 100, i -> i < 20 ? "--yes" : i < 35 ? "x".repeat(65) : "t" + i));

    assertThat(command(advice)).contains(" --key=-t ");
    assertThat(followUps(advice))
        .containsExactly(
            "lahar group isolate QUEUE GROUP -- --yes", "lahar group isolate QUEUE GROUP TENANT");
  }

  @Test
  public void noControlCharacterReachesTheTerminal() {
    String input = table("a\033b", 100, i -> i < 20 ? "x\033[2J\u009b\177y" : "t" + i);

    for (String output :
        List.of(
            advise(input).out(),
            advise(input, "--json").out(),
            advise(input, "--key", "c").err())) {
      assertThat(output).isNotEmpty().doesNotContainPattern("[\\p{Cc}&&[^\n]]");
    }
  }

  private static String skewed(String key, int heavyRows) {
    return table(
        key + ",user", ROWS, i -> (i < heavyRows ? "big" : "t" + (i % 500)) + ",u" + (i % 900));
  }

  private static String command(JsonNode advice) {
    return advice.at("/recommendation/command").asText();
  }

  private static List<String> followUps(JsonNode advice) {
    return texts(advice.at("/recommendation/followUps"));
  }

  private static String[] wordsOf(String command) throws IOException {
    Process shell = new ProcessBuilder("bash").start();
    try (var script = shell.outputWriter(UTF_8)) {
      script.write("printf '%s\\0' " + command);
    }
    return new String(shell.getInputStream().readAllBytes(), UTF_8).split("\0", 0);
  }
}
