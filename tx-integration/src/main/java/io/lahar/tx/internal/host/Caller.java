package io.lahar.tx.internal.host;

/**
 * Who makes a call to the host.
 *
 * @param name the user's, or empty where the cluster checks no rights
 */
public record Caller(String name, boolean isAdministrator) {
  /** Every caller on a cluster that checks no rights. */
  public static final Caller ANYONE = new Caller("", true);
}
