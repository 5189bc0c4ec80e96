package io.lahar.client.internal.worker;

import io.lahar.client.Batch;
import io.lahar.client.EventHandler;
import io.lahar.client.Handler;
import io.lahar.client.PairHandler;
import io.lahar.client.Transaction;
import io.lahar.client.internal.GroupReader;
import io.lahar.client.internal.TakenBatch;
import io.lahar.client.internal.TakenEvent;
import java.util.function.Predicate;

/** Gives a batch to the user's handler, with one of the ways of delivery. */
public interface Processor<T> {
  /** What a processor may use of the batch's transaction. */
  interface Context<T> {
    Transaction tx();

    /** That of the worker's first group. */
    GroupReader reader();

    /** Starts the batch's time anew, for work after its commit. Returns false if it has run out. */
    boolean startNextEvent();

    /** Notes that one event has had its effect for good. */
    void onSuccess(TakenEvent<T> event);

    /**
     * Has an event on which the handler threw wait for its retry. If the error is no event's fault,
     * this throws it.
     */
    void onFailure(TakenEvent<T> event, Exception error) throws Exception;
  }

  void process(Context<T> context, TakenBatch<T> batch) throws Exception;

  /** Whether an event comes again if its handler hangs or its process dies. */
  default boolean redelivers() {
    return true;
  }

  static <T> Processor<T> exactlyOnce(Handler<T> handler) {
    return (context, batch) -> handler.handle(context.tx(), batch);
  }

  /** Each event was decoded by its own queue's codec. */
  @SuppressWarnings("unchecked")
  static <T, U> Processor<Object> paired(PairHandler<T, U> handler) {
    return (context, batch) -> {
      Predicate<TakenEvent<Object>> isFirst =
          event -> event.group().id() == context.reader().group().id();
      handler.handle(
          context.tx(),
          (Batch<T>) batch.without(isFirst.negate()),
          (Batch<U>) batch.without(isFirst));
    };
  }

  /** With nothing to roll back, a failure costs the rest of the batch nothing. */
  static <T> Processor<T> atLeastOnce(EventHandler<T> handler) {
    return (context, batch) -> {
      for (TakenEvent<T> event : batch.events()) {
        if (event.finishes()) {
          try {
            handler.handle(event);
            context.onSuccess(event);
          } catch (Exception e) {
            context.onFailure(event, e);
          }
        }
      }
    };
  }
}
