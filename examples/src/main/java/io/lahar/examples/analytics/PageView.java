package io.lahar.examples.analytics;

/** Who asked for which page, and how long the answer took. */
public record PageView(String visitor, String page, long responseMillis) {}
