package io.lahar.client.internal.worker;

import io.lahar.client.QueueRef;

/** A group that a worker is to take from. */
public record Source<T>(QueueRef<? extends T> queue, String group) {}
