package io.lahar.client;

/**
 * The result of one check of an installation.
 *
 * @param detail what was found and, if it is not well, what to do
 */
public record Finding(String check, boolean ok, String detail) {}
