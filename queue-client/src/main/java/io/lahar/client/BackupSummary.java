package io.lahar.client;

import java.time.Instant;

/**
 * A backup that is complete.
 *
 * @param finished when its last snapshot was taken
 */
public record BackupSummary(String name, Instant finished) {}
