package io.lahar.client.internal.worker;

import com.google.common.base.Throwables;
import io.lahar.client.internal.TakenEvent;
import io.lahar.storage.catalog.RetryRule;
import io.lahar.storage.waiting.Attempts;
import io.lahar.storage.waiting.Fate;
import io.lahar.storage.waiting.Pending;
import io.lahar.tx.internal.client.OpenTransaction;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.UnaryOperator;

/**
 * Works out the fates of events that have failed, by the retry rule and what the worker knows of
 * outages.
 */
final class Sentencer {
  private static final Duration NEXT_LOOK = Duration.ofMillis(250);

  private final OpenTransaction tx;
  private final UnaryOperator<RetryRule> overrides;
  private final OutageWatch outages;

  Sentencer(OpenTransaction tx, UnaryOperator<RetryRule> overrides, OutageWatch outages) {
    this.tx = tx;
    this.overrides = overrides;
    this.outages = outages;
  }

  /** Orders what happens to the events of one batch, among those of others. */
  long momentOf(TakenEvent<?> event) {
    return tx.id() + event.index();
  }

  Fate afterFailure(TakenEvent<?> event, Throwable error) {
    Pending pending = event.pending();
    // One bad event fails for all its subscribers, which is no sign of an outage.
    Object key =
        event
            .orderKey()
            .filter(_ -> event.subscriber().isEmpty())
            .<Object>map(point -> point)
            .orElseGet(event::id);
    Attempts attempts = outages.onFailure(pending, key, momentOf(event), error);
    if (outages.isOutage()) {
      return Fate.waits(pending, tx.beganMillis(), attempts);
    } else if (attempts.count() >= ruleOf(event).maxAttempts()) {
      return Fate.waits(
          pending,
          tx.beganMillis(),
          attempts.with(Attempts.Trait.SPENT).withError(Throwables.getStackTraceAsString(error)));
    }
    return afterBackoff(event, attempts.without(Attempts.Trait.SPENT));
  }

  Fate afterCrash(TakenEvent<?> event) {
    Attempts attempts =
        event
            .pending()
            .attempts()
            .plusOne()
            .with(Attempts.Trait.CRASHED)
            .without(Attempts.Trait.SPENT);
    return attempts.count() >= ruleOf(event).maxAttempts()
        ? Fate.dies(
            event.pending(), attempts.withError("The process died while it handled this event."))
        : afterBackoff(event, attempts);
  }

  /** For an event that is not tried because of an outage. */
  Fate putOff(TakenEvent<?> event) {
    Attempts attempts = event.pending().attempts();
    // What this batch's own probe shows comes after it, and an earlier failure keeps its moment.
    return Fate.waits(
        event.pending(),
        tx.beganMillis(),
        attempts.has(Attempts.Trait.FAILED) ? attempts : attempts.setAside(tx.id() - 1));
  }

  /** Returns nothing if the event is to go to the handler. */
  Optional<Fate> ifSpent(Pending pending) {
    if (!pending.attempts().has(Attempts.Trait.SPENT)) {
      return Optional.empty();
    }
    return switch (outages.sentence(pending.attempts())) {
      case BURY -> Optional.of(Fate.dies(pending, pending.attempts()));
      case WAIT ->
          Optional.of(
              Fate.waits(pending, tx.beganMillis() + NEXT_LOOK.toMillis(), pending.attempts()));
      case TRY_AGAIN -> Optional.empty();
    };
  }

  private Fate afterBackoff(TakenEvent<?> event, Attempts attempts) {
    return Fate.waits(
        event.pending(),
        tx.now().toEpochMilli()
            + ruleOf(event).pauseMillis(attempts.count(), ThreadLocalRandom.current().nextDouble()),
        attempts);
  }

  private RetryRule ruleOf(TakenEvent<?> event) {
    return overrides.apply(event.group().retries());
  }
}
