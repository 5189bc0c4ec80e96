package io.lahar.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.client.MetricsConnection;
import org.apache.hadoop.hbase.ipc.HBaseRpcController;
import org.apache.hadoop.hbase.ipc.HBaseRpcControllerImpl;
import org.apache.hadoop.hbase.ipc.NettyRpcClient;
import org.apache.hadoop.hbase.ipc.RpcClientFactory;
import org.apache.hadoop.hbase.security.User;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;
import org.apache.hbase.thirdparty.com.google.protobuf.RpcCallback;
import org.apache.hbase.thirdparty.com.google.protobuf.RpcChannel;

/** Stands between one client and the real servers, and loses, delays or records its calls. */
public final class Network {
  private static final String SETTING = "test.network";
  private static final Map<String, Network> BY_ID = new ConcurrentHashMap<>();

  private enum Fault {
    LOSE_REPLY,
    DELAY_REQUEST
  }

  private record Trap(Predicate<Rpc> when, Fault fault, Runnable onSprung) {}

  private record Interlude(Predicate<Rpc> when, Background.Step step) {}

  private record Tap(Predicate<Rpc> when, List<Rpc> seen) {}

  private final List<Trap> traps = new CopyOnWriteArrayList<>();
  private final List<Tap> taps = new CopyOnWriteArrayList<>();
  private final List<Supplier<CompletableFuture<?>>> delayed = new CopyOnWriteArrayList<>();
  private final AtomicReference<Interlude> interlude = new AtomicReference<>();
  private volatile boolean cut;

  /** Makes clients with these settings go through this network. */
  public Configuration attach(Configuration settings) {
    String id = UUID.randomUUID().toString();
    BY_ID.put(id, this);
    settings.set(SETTING, id);
    settings.set(RpcClientFactory.CUSTOM_RPC_CLIENT_IMPL_CONF_KEY, Client.class.getName());
    return settings;
  }

  /** The next such call takes effect, and its caller sees it fail. */
  public void loseReplyTo(Predicate<Rpc> when) {
    traps.add(new Trap(when, Fault.LOSE_REPLY, () -> {}));
  }

  /** As {@link #loseReplyTo}, and no call gets through from then on. */
  public void cutAfter(Predicate<Rpc> when) {
    traps.add(new Trap(when, Fault.LOSE_REPLY, this::cut));
  }

  /** The caller sees the next such call fail, and it waits for {@link #deliverDelayed}. */
  public void delay(Predicate<Rpc> when) {
    traps.add(new Trap(when, Fault.DELAY_REQUEST, () -> {}));
  }

  /** As {@link #delay}, and no call gets through from then on. */
  public void cutBefore(Predicate<Rpc> when) {
    traps.add(new Trap(when, Fault.DELAY_REQUEST, this::cut));
  }

  /** The next such call is sent only after the step has run. */
  public void pauseAt(Predicate<Rpc> when, Background.Step step) {
    interlude.set(new Interlude(when, step));
  }

  /** Returns when the servers have answered. */
  public void deliverDelayed() {
    assertThat(delayed).isNotEmpty();
    delayed.forEach(call -> call.get().join());
    delayed.clear();
  }

  public void cut() {
    cut = true;
  }

  public void heal() {
    cut = false;
  }

  public boolean allFaultsHappened() {
    return traps.isEmpty() && interlude.get() == null;
  }

  /** A list that grows with every such call from now on. */
  public List<Rpc> record(Predicate<Rpc> when) {
    Tap tap = new Tap(when, Collections.synchronizedList(new ArrayList<>()));
    taps.add(tap);
    return tap.seen();
  }

  private synchronized Optional<Trap> spring(Rpc rpc) {
    Optional<Trap> trap = traps.stream().filter(set -> set.when().test(rpc)).findFirst();
    trap.ifPresent(traps::remove);
    trap.ifPresent(sprung -> sprung.onSprung().run());
    return trap;
  }

  private RpcChannel wrap(RpcChannel real) {
    return (method, controller, request, responseType, done) -> {
      HBaseRpcController caller = (HBaseRpcController) controller;
      if (cut) {
        fail(caller, done);
        return;
      }
      Rpc rpc = new Rpc(request);
      taps.stream().filter(tap -> tap.when().test(rpc)).forEach(tap -> tap.seen().add(rpc));
      Interlude due = interlude.get();
      if (due != null && due.when().test(rpc) && interlude.compareAndSet(due, null)) {
        new Thread(
                () -> {
                  try {
                    due.step().run();
                    real.callMethod(method, controller, request, responseType, done);
                  } catch (Exception | AssertionError e) {
                    caller.setFailed(new DoNotRetryIOException("The test's step failed.", e));
                    done.run(null);
                  }
                })
            .start();
        return;
      }
      Optional<Trap> trap = spring(rpc);
      if (trap.isEmpty()) {
        real.callMethod(method, controller, request, responseType, done);
        return;
      }
      HBaseRpcController unheard = new HBaseRpcControllerImpl(caller.cellScanner());
      Supplier<CompletableFuture<?>> send =
          () -> {
            CompletableFuture<Message> reply = new CompletableFuture<>();
            real.callMethod(method, unheard, request, responseType, reply::complete);
            return reply;
          };
      if (trap.get().fault() == Fault.LOSE_REPLY) {
        var _ = send.get().thenRun(() -> fail(caller, done));
      } else {
        delayed.add(send);
        fail(caller, done);
      }
    };
  }

  private static void fail(HBaseRpcController caller, RpcCallback<Message> done) {
    caller.setFailed(new SocketTimeoutException("The test's network lost this call."));
    done.run(null);
  }

  /** HBase makes this by name. */
  public static final class Client extends NettyRpcClient {
    private final Network network;

    public Client(
        Configuration settings,
        String clusterId,
        SocketAddress local,
        MetricsConnection metrics,
        Map<String, byte[]> attributes) {
      super(settings, clusterId, local, metrics, attributes);
      network = BY_ID.get(settings.get(SETTING));
    }

    @Override
    public RpcChannel createRpcChannel(ServerName server, User user, int timeoutMillis) {
      return network.wrap(super.createRpcChannel(server, user, timeoutMillis));
    }
  }
}
