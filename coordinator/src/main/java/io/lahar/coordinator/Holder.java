package io.lahar.coordinator;

import java.util.Set;

/** What a {@link Membership} needs from its worker. One thread makes all the calls. */
public interface Holder {
  /** The group's shape, no older than this call. */
  Shape shape();

  /** Hears when the membership cannot do its work. It goes on trying. */
  void onFailure(RuntimeException error);

  /** How many batches the worker can work on at once. */
  int capacity();

  /**
   * Says what the worker holds from now on. It must drop every other partition at once.
   *
   * @param leaving partitions on which it may finish a batch, but not start one
   * @return those of {@code leaving} that it has let go. It calls {@link Membership#refresh} when
   *     it has finished with another.
   */
  Set<Integer> hold(long generation, Set<Integer> kept, Set<Integer> leaving);
}
