package io.lahar.torture.check;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.lahar.torture.check.Violations.Kind;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.LongToIntFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Compares the clients' histories with the final tables of a drained installation. */
public final class Checker {
  private final String installation;
  private final Books books;
  private final Violations violations;
  private final Set<Entry.Kind> noticeGroups;

  public Checker(String installation, Books books, Violations violations) {
    this(installation, books, violations, EnumSet.range(Entry.Kind.BY_RANGE, Entry.Kind.BY_TIME));
  }

  Checker(String installation, Books books, Violations violations, Set<Entry.Kind> noticeGroups) {
    this.noticeGroups = noticeGroups;
    this.installation = installation;
    this.books = books;
    this.violations = violations;
  }

  /** Returns how many events were committed to the first two queues. */
  public long check(List<Entry> history) {
    checkOutcomes(history);
    history.forEach(this::checkReads);
    // Two commits on one key cannot overlap, so the order of ids is the order of effects.
    ListMultimap<Entry.Kind, Entry> committed =
        Multimaps.index(
            history.stream()
                .filter(entry -> entry.kind().isWork() && hasCommitted(entry.id()))
                .sorted(Comparator.comparingLong(Entry::id))
                .toList(),
            Entry::kind);
    List<LongList> ordered = byAccount(committed.get(Entry.Kind.ORDER));
    for (Entry.Kind stage : List.of(Entry.Kind.DEBIT, Entry.Kind.CREDIT)) {
      checkOnceEach(stage, ordered, committed.get(stage), (_, _) -> false);
    }
    Rewinds rewinds = new Rewinds(history);
    Takers witnesses =
        checkOnceEach(
            Entry.Kind.WITNESS, ordered, committed.get(Entry.Kind.WITNESS), rewinds::mayLieBetween);
    checkReplays(committed.get(Entry.Kind.ORDER), witnesses, rewinds);
    checkDelays(committed.get(Entry.Kind.DEBIT), committed.get(Entry.Kind.CREDIT));
    checkOrder(committed.get(Entry.Kind.DEBIT), Transfer::from);
    checkOrder(
        committed.get(Entry.Kind.CREDIT),
        transfer -> Transfer.from(transfer) * Transfer.ACCOUNTS + Transfer.to(transfer));
    for (Entry.Kind group : noticeGroups) {
      new NoticeChecker(group, this::report)
          .check(valuesOf(committed.get(Entry.Kind.ORDER)), committed.get(group));
    }
    checkMoney(committed);
    return valuesOf(committed.get(Entry.Kind.ORDER)).count()
        + valuesOf(committed.get(Entry.Kind.DEBIT)).count();
  }

  private void checkOutcomes(List<Entry> history) {
    Set<Long> worked = new HashSet<>();
    for (Entry entry : history) {
      if (entry.kind().isWork() && !worked.add(entry.id())) {
        report(Kind.REPEATED_ID, "two transactions had the id " + entry.id());
      } else if (entry.kind() == Entry.Kind.SAID_COMMITTED && !hasCommitted(entry.id())) {
        report(Kind.OUTCOME, entry.id() + " was said to have committed, and left no receipt");
      } else if (entry.kind() == Entry.Kind.SAID_NOT_COMMITTED && hasCommitted(entry.id())) {
        report(Kind.OUTCOME, entry.id() + " was said not to have committed, and left a receipt");
      }
    }
    Sets.difference(books.receipts(), worked)
        .forEach(id -> report(Kind.OUTCOME, id + " left a receipt, and never tried to commit"));
  }

  private void checkReads(Entry reader) {
    for (long source : reader.sources()) {
      boolean beganLater = reader.kind().isWork() && source > reader.id();
      if (beganLater || (source != reader.id() && !hasCommitted(source))) {
        report(
            Kind.UNCOMMITTED_READ,
            reader.kind() + " " + reader.id() + " read what " + source + " wrote");
      }
    }
  }

  /** The transfers of each account. A producer numbers them by a row that it updates. */
  private List<LongList> byAccount(List<Entry> orders) {
    List<LongList> accounts =
        Stream.<LongList>generate(LongArrayList::new).limit(Transfer.ACCOUNTS).toList();
    valuesOf(orders)
        .forEach(transfer -> {
          LongList earlier = accounts.get(Transfer.from(transfer));
          if (Transfer.sequence(transfer) == earlier.size()) {
            earlier.add(transfer);
          } else {
            report(
                Transfer.sequence(transfer) < earlier.size() ? Kind.DOUBLE : Kind.LOSS,
                Transfer.describe(transfer) + " was ordered where " + earlier.size() + " was due");
          }
        });
    return accounts;
  }

  @CanIgnoreReturnValue
  private Takers checkOnceEach(
      Entry.Kind stage,
      List<LongList> ordered,
      List<Entry> takers,
      BiPredicate<Long, Long> mayRepeat) {
    Takers last = new Takers(ordered);
    for (Entry taker : takers) {
      for (long transfer : taker.values()) {
        LongList ofAccount = ordered.get(Transfer.from(transfer));
        if (Transfer.sequence(transfer) >= ofAccount.size()
            || ofAccount.getLong(Transfer.sequence(transfer)) != transfer) {
          report(
              Kind.UNCOMMITTED_READ,
              stage
                  + " "
                  + taker.id()
                  + " took "
                  + Transfer.describe(transfer)
                  + ", which no commit ordered");
          continue;
        }
        if (last.of(transfer) != Takers.NOBODY && !mayRepeat.test(last.of(transfer), taker.id())) {
          report(
              Kind.DOUBLE,
              stage + " " + taker.id() + " took " + Transfer.describe(transfer) + " again");
        }
        last.set(transfer, taker.id());
      }
    }
    ordered.stream()
        .flatMapToLong(LongList::longStream)
        .filter(transfer -> last.of(transfer) == Takers.NOBODY)
        .forEach(
            transfer -> report(Kind.LOSS, stage + " never took " + Transfer.describe(transfer)));
    return last;
  }

  private void checkReplays(List<Entry> orders, Takers witnesses, Rewinds rewinds) {
    for (Entry order : orders) {
      long replayedAfter = rewinds.lastThatReplays(order.id());
      Arrays.stream(order.values())
          .filter(transfer ->
              witnesses.of(transfer) != Takers.NOBODY && witnesses.of(transfer) < replayedAfter)
          .forEach(transfer ->
              report(
                  Kind.LOSS,
                  "the rewind after "
                      + replayedAfter
                      + " did not replay "
                      + Transfer.describe(transfer)));
    }
  }

  private void checkDelays(List<Entry> debits, List<Entry> credits) {
    Long2LongMap dueIds = new Long2LongOpenHashMap();
    for (Entry debit : debits) {
      long dueMillis = debit.id() / Transfer.IDS_PER_MILLISECOND + Transfer.DELAY.toMillis();
      Arrays.stream(debit.values())
          .filter(Transfer::isDelayed)
          .forEach(transfer -> dueIds.put(transfer, dueMillis * Transfer.IDS_PER_MILLISECOND));
    }
    for (Entry credit : credits) {
      Arrays.stream(credit.values())
          .filter(transfer -> credit.id() < dueIds.get(transfer))
          .forEach(transfer ->
              report(Kind.EARLY, "CREDIT " + credit.id() + " took " + Transfer.describe(transfer)));
    }
  }

  private void checkOrder(List<Entry> takers, LongToIntFunction stream) {
    int[] least = new int[Transfer.ACCOUNTS * Transfer.ACCOUNTS];
    for (Entry taker : takers) {
      for (long transfer : taker.values()) {
        int index = stream.applyAsInt(transfer);
        if (Transfer.sequence(transfer) < least[index]) {
          report(
              Kind.KEY_ORDER,
              taker.kind()
                  + " "
                  + taker.id()
                  + " took "
                  + Transfer.describe(transfer)
                  + " after "
                  + least[index]);
        }
        least[index] = Transfer.sequence(transfer);
      }
    }
  }

  private void checkMoney(ListMultimap<Entry.Kind, Entry> committed) {
    Map<String, Long> due = new HashMap<>();
    valuesOf(committed.get(Entry.Kind.ORDER))
        .forEach(t -> move(due, Books.paidOut(Transfer.from(t)), Books.paidIn(Transfer.to(t)), t));
    valuesOf(committed.get(Entry.Kind.SWAP))
        .forEach(t -> move(due, Books.vault(Transfer.from(t)), Books.vault(Transfer.to(t)), t));
    for (String row : Sets.union(due.keySet(), books.balances().keySet())) {
      long found = books.balances().getOrDefault(row, 0L);
      if (!row.startsWith(Books.TRANSIT) && found != due.getOrDefault(row, 0L)) {
        report(Kind.MONEY, "row " + row + " holds " + found + ", not " + due.getOrDefault(row, 0L));
      }
    }
    // Accounts start empty and may go into debt, so all the money adds up to nothing.
    long total = books.balances().values().stream().mapToLong(Long::longValue).sum();
    if (total != 0) {
      report(Kind.MONEY, "the total is off by " + total);
    }
    committed.get(Entry.Kind.AUDIT).stream()
        .filter(audit -> audit.values()[0] != 0)
        .forEach(audit ->
            report(
                Kind.MONEY,
                "audit " + audit.id() + " found the total off by " + audit.values()[0]));
  }

  private static void move(Map<String, Long> balances, String from, String to, long transfer) {
    balances.merge(from, (long) -Transfer.amount(transfer), Long::sum);
    balances.merge(to, (long) Transfer.amount(transfer), Long::sum);
  }

  private static LongStream valuesOf(List<Entry> entries) {
    return entries.stream().flatMapToLong(entry -> Arrays.stream(entry.values()));
  }

  private boolean hasCommitted(long id) {
    return books.receipts().contains(id);
  }

  private void report(Kind kind, String detail) {
    violations.add(kind, "in " + installation + ", " + detail + ".");
  }
}
