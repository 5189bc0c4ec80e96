package io.lahar.torture.check;

import java.util.Map;
import java.util.Set;

/**
 * What the tables hold at the end.
 *
 * @param receipts every transaction writes one, so these are the ones that took effect
 * @param balances by row; a row that was never written holds nothing
 */
public record Books(Set<Long> receipts, Map<String, Long> balances) {
  public static final String TRANSIT = "transit-";
  public static final String PAID_IN = "in-";

  public static String paidOut(int account) {
    return "out-" + account;
  }

  public static String paidIn(int account) {
    return PAID_IN + account;
  }

  public static String vault(int number) {
    return "vault-" + number;
  }
}
