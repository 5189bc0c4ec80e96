package io.lahar.torture.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.RateLimiter;
import com.google.common.util.concurrent.Uninterruptibles;
import io.lahar.client.LaharClient;
import io.lahar.torture.check.History;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;

/** One client of the live bank. It takes commands on standard input, and ends with that. */
public final class ClientProcess {
  public static final int COUNT = 3;
  public static final Duration LEASE = Duration.ofSeconds(10);

  /** No other session has this timeout, which is how ZooKeeper finds the workers'. */
  public static final Duration SESSION_TIMEOUT = Duration.ofSeconds(6);

  /** While a file of this name is in the run's folder, clients only consume. */
  public static final String CLOSING_FILE = "closing";

  private static final Duration PAUSE_AFTER_ERROR = Duration.ofMillis(200);

  /** One piece of work, which may fail. */
  private interface Step {
    void run() throws IOException;
  }

  private ClientProcess() {}

  /** The arguments are ZooKeeper's address, this client's number, and its transfers a second. */
  public static void main(String[] arguments) throws IOException {
    try {
      Configuration settings = new Configuration(false);
      List.of("core-default.xml", "hbase-default.xml").forEach(settings::addResource);
      settings.set(HConstants.ZOOKEEPER_QUORUM, arguments[0]);
      start(settings, Integer.parseInt(arguments[1]), Double.parseDouble(arguments[2]));
      new BufferedReader(new InputStreamReader(System.in, UTF_8))
          .lines()
          .forEach(FlakyNetwork::obey);
    } catch (RuntimeException e) {
      System.err.println("The client could not start: " + e);
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }

  private static void start(Configuration settings, int number, double rate) throws IOException {
    Connection plain = ConnectionFactory.createConnection(settings);
    LaharClient lahar =
        LaharClient.builder(FlakyNetwork.attach(settings))
            .lease(LEASE)
            .sessionTimeout(SESSION_TIMEOUT)
            .connect();
    History history = new History(Bank.LIVE.historyIn(Path.of("")));
    new Consumers(Bank.LIVE, history).start(lahar);
    Teller teller = new Teller(lahar, history, number);
    repeat(rate / Teller.TRANSFERS_PER_ORDER, teller::order);
    repeat(2, teller::swap);
    repeat(0.5, teller::audit);
    repeat(0.5, () -> teller.readPlainly(plain));
  }

  private static void repeat(double timesPerSecond, Step step) {
    RateLimiter pace = RateLimiter.create(timesPerSecond);
    new Thread(
            () -> {
              while (!Files.exists(Path.of(CLOSING_FILE))) {
                pace.acquire();
                try {
                  step.run();
                } catch (IOException | RuntimeException e) {
                  System.err.println(LocalTime.now(ZoneOffset.UTC) + " teller: " + e);
                  Uninterruptibles.sleepUninterruptibly(PAUSE_AFTER_ERROR);
                }
              }
            })
        .start();
  }
}
