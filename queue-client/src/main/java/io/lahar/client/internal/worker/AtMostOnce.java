package io.lahar.client.internal.worker;

import io.lahar.client.Delivery;
import io.lahar.client.EventHandler;
import io.lahar.client.internal.TakenBatch;
import io.lahar.tx.RefusedException;
import java.util.List;
import java.util.function.Consumer;

/**
 * Commits a batch first, and then handles its events. One on which the handler throws is only
 * reported.
 */
public record AtMostOnce<T>(EventHandler<T> handler, Consumer<Throwable> onError)
    implements Processor<T> {
  @Override
  public void process(Context<T> context, TakenBatch<T> batch) {
    context.tx().afterCommit(() -> handle(context, batch.deliveries()));
  }

  @Override
  public boolean redelivers() {
    return false;
  }

  // Once the partition has gone to another thread, going on would break the order of keys.
  private void handle(Context<T> context, List<Delivery<T>> events) {
    int handled = 0;
    boolean stopping = false;
    while (handled < events.size() && !stopping && context.startNextEvent()) {
      try {
        handler.handle(events.get(handled++));
      } catch (Exception e) {
        onError.accept(e);
        stopping = Blame.stopOf(e).isPresent();
      }
    }
    if (handled < events.size()) {
      onError.accept(
          new RefusedException(
              "A batch was cut short after its commit, so "
                  + (events.size() - handled)
                  + " events were never handled."));
    }
  }
}
