package io.lahar.examples.accesslog;

/** One request: who asked for which page. */
public record Hit(String visitor, String page) {}
