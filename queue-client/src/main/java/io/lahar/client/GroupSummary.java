package io.lahar.client;

/** What a group is set to. */
public record GroupSummary(String name, Routing routing, boolean paused, RetryPolicy retries) {}
