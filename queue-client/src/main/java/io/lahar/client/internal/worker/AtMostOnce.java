package io.lahar.client.internal.worker;

import io.lahar.client.Delivery;
import io.lahar.client.EventHandler;
import io.lahar.client.internal.TakenBatch;
import java.util.function.Consumer;

/**
 * Commits a batch first, and then handles its events. One on which the handler throws is only
 * reported.
 */
public record AtMostOnce<T>(EventHandler<T> handler, Consumer<Throwable> onError)
    implements Processor<T> {
  @Override
  public void process(Context<T> context, TakenBatch<T> batch) {
    context.tx().afterCommit(() -> batch.forEach(this::handle));
  }

  @Override
  public boolean redeliversAfterACrash() {
    return false;
  }

  private void handle(Delivery<T> delivery) {
    try {
      handler.handle(delivery);
    } catch (Exception e) {
      onError.accept(e);
    }
  }
}
