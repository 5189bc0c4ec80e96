package io.lahar.tx.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.Test;

public class BatcherTest {
  @Test
  public void callersWhoWaitShareTheNextStepAndEachGetsItsOwnResult() throws Exception {
    List<Integer> batchSizes = new CopyOnWriteArrayList<>();
    CompletableFuture<Void> proceed = new CompletableFuture<>();
    Batcher<Integer, Integer> batcher =
        new Batcher<>(
            requests -> {
              batchSizes.add(requests.size());
              proceed.join();
              return requests.stream().map(request -> -request).toList();
            },
            request -> 1,
            6);
    List<FutureTask<Integer>> calls =
        IntStream.range(0, 10).mapToObj(i -> new FutureTask<>(() -> batcher.submit(i))).toList();
    for (FutureTask<Integer> call : calls) {
      Thread caller = new Thread(call);
      caller.start();
      await()
          .pollInterval(Duration.ofMillis(5))
          .until(() -> caller.getState() == Thread.State.WAITING);
    }
    proceed.complete(null);

    for (int i = 0; i < calls.size(); i++) {
      assertThat(calls.get(i).get()).isEqualTo(-i);
    }
    assertThat(batchSizes).containsExactly(1, 6, 3);
  }
}
