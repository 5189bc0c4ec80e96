package io.lahar.client;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.lahar.tx.NotFoundException;
import java.util.Collection;
import java.util.stream.Stream;

/**
 * One group's dead letters. It is thread-safe. A call that names a letter which the group does not
 * have throws {@link NotFoundException}, and changes nothing.
 */
public interface DeadLetters<T> {
  /** All of them, oldest event first. They are read a page at a time. */
  Stream<DeadLetter<T>> stream();

  DeadLetter<T> get(String id);

  long count();

  /**
   * Delivers the letters' events again, once and to this group alone, with fresh attempts. It is
   * one transaction.
   *
   * @throws LateEventException if the group has expired the time bucket of one
   */
  void replay(Collection<String> ids);

  /**
   * Replays them all, oldest first, in as many transactions as it takes. Returns how many. Those of
   * expired time buckets stay.
   */
  @CanIgnoreReturnValue
  long replayAll();

  /** Discards letters, and frees the keys that they hold. It is one transaction. */
  void purge(Collection<String> ids);

  @CanIgnoreReturnValue
  long purgeAll();
}
