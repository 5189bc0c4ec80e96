package io.lahar.client.internal;

import io.lahar.client.RetryPolicy;
import io.lahar.storage.catalog.RetryRule;
import java.time.Duration;

/** Converts between a retry policy as users name it and as it is stored. */
public final class Policies {
  private Policies() {}

  public static RetryPolicy of(RetryRule rule) {
    return new RetryPolicy(
        rule.maxAttempts(),
        Duration.ofMillis(rule.backoffMillis()),
        RetryPolicy.LaterEvents.valueOf(rule.laterEvents().name()));
  }

  public static RetryRule ruleOf(RetryPolicy policy) {
    return new RetryRule(
        policy.maxAttempts(),
        policy.backoff().toMillis(),
        RetryRule.LaterEvents.valueOf(policy.laterEvents().name()));
  }
}
