package io.lahar.examples.accesslog;

/** A raw line of the log, numbered from 1. */
public record LogLine(long number, String text) {}
