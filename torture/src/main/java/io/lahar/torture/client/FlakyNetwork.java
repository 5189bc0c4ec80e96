package io.lahar.torture.client;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellScanner;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.client.MetricsConnection;
import org.apache.hadoop.hbase.ipc.HBaseRpcController;
import org.apache.hadoop.hbase.ipc.HBaseRpcControllerImpl;
import org.apache.hadoop.hbase.ipc.NettyRpcClient;
import org.apache.hadoop.hbase.ipc.RpcClientFactory;
import org.apache.hadoop.hbase.security.User;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;
import org.apache.hbase.thirdparty.com.google.protobuf.RpcChannel;
import org.jspecify.annotations.Nullable;

/** HBase's RPC client, but for a while it can lose, delay or repeat some of the calls. */
public final class FlakyNetwork extends NettyRpcClient {
  private static final int ONE_CALL_IN = 5;
  // Past a lease and the sweep that follows it, so that a write can arrive after its id is pruned.
  private static final int MOST_MILLIS_LATE = 25_000;

  /** What happens to a call. */
  public enum Trouble {
    /** Its reply is lost, or else the call itself. */
    LOSE,
    /** It fails, and arrives later. */
    DELAY,
    /** It succeeds, and a copy arrives later. */
    REPEAT
  }

  private record Spell(Trouble trouble, long endNanos) {}

  private static volatile Spell spell = new Spell(Trouble.LOSE, System.nanoTime());

  /** HBase calls this by reflection. */
  public FlakyNetwork(
      Configuration settings,
      String clusterId,
      SocketAddress local,
      MetricsConnection metrics,
      Map<String, byte[]> attributes) {
    super(settings, clusterId, local, metrics, attributes);
  }

  /** The line for a client's standard input that starts the trouble. */
  public static String command(Trouble trouble, Duration time) {
    return trouble + " " + time;
  }

  static void obey(String command) {
    List<String> words = Splitter.on(' ').splitToList(command);
    spell =
        new Spell(
            Trouble.valueOf(words.get(0)),
            System.nanoTime() + Duration.parse(words.get(1)).toNanos());
  }

  static Configuration attach(Configuration settings) {
    Configuration flaky = new Configuration(settings);
    flaky.set(RpcClientFactory.CUSTOM_RPC_CLIENT_IMPL_CONF_KEY, FlakyNetwork.class.getName());
    return flaky;
  }

  @Override
  public RpcChannel createRpcChannel(ServerName server, User user, int timeoutMillis) {
    RpcChannel real = super.createRpcChannel(server, user, timeoutMillis);
    return (method, controller, request, responseType, done) -> {
      ThreadLocalRandom random = ThreadLocalRandom.current();
      Spell now = spell;
      if (System.nanoTime() - now.endNanos() > 0 || random.nextInt(ONE_CALL_IN) > 0) {
        real.callMethod(method, controller, request, responseType, done);
        return;
      }
      HBaseRpcController caller = (HBaseRpcController) controller;
      List<Cell> cells = cellsOf(caller);
      Consumer<Runnable> sendUnheard =
          then ->
              real.callMethod(
                  method,
                  new HBaseRpcControllerImpl(scannerOf(cells)),
                  request,
                  responseType,
                  reply -> then.run());
      Runnable fail =
          () -> {
            caller.setFailed(new SocketTimeoutException("The torture run lost this call."));
            done.run((Message) null);
          };
      if (now.trouble() == Trouble.LOSE) {
        (random.nextBoolean() ? sendUnheard : (Consumer<Runnable>) Runnable::run).accept(fail);
        return;
      }
      CompletableFuture.delayedExecutor(
              random.nextInt(MOST_MILLIS_LATE) >> random.nextInt(12), TimeUnit.MILLISECONDS)
          .execute(() -> sendUnheard.accept(() -> {}));
      if (now.trouble() == Trouble.DELAY) {
        fail.run();
      } else {
        caller.setCellScanner(scannerOf(cells));
        real.callMethod(method, controller, request, responseType, done);
      }
    };
  }

  // A call's cells can be read only once.
  private static List<Cell> cellsOf(HBaseRpcController call) {
    List<Cell> cells = new ArrayList<>();
    try {
      for (CellScanner scanner = call.cellScanner(); scanner != null && scanner.advance(); ) {
        cells.add(scanner.current());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return cells;
  }

  private static @Nullable CellScanner scannerOf(List<Cell> cells) {
    return cells.isEmpty() ? null : CellUtil.createCellScanner(cells);
  }
}
