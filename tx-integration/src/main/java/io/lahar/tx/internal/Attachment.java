package io.lahar.tx.internal;

import org.jspecify.annotations.Nullable;

/**
 * One of Lahar's coprocessors, as a table's descriptor names it.
 *
 * @param owner the installation that the table is part of, or is enabled for
 * @param jar null where the class is on the servers' class path
 */
public record Attachment(String className, Namespace owner, @Nullable String jar) {}
