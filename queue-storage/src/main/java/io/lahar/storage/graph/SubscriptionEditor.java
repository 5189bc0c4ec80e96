package io.lahar.storage.graph;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import io.lahar.storage.keyspace.Point;
import io.lahar.storage.keyspace.StableHash;
import io.lahar.tx.internal.client.TransactionScope;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.hbase.client.Result;

/**
 * Changes one queue's subscriptions in a transaction. Changes conflict only if they fall in the
 * same page.
 */
public final class SubscriptionEditor {
  private static final int MOST_PER_PAGE = 256;
  private static final int MOST_BUFFERED = 20_000;
  private static final int BITS_PER_LEVEL = 4;
  private static final int MOST_LEVELS = Long.SIZE / BITS_PER_LEVEL;

  /** Changes on their way down to a page: whether each subscriber is to be there. */
  private record Errand(Point row, int level, Map<String, Boolean> changes) {}

  private final Subscriptions subscriptions;
  private final Map<String, Map<String, Boolean>> buffered = new HashMap<>();
  private int bufferedCount;

  public SubscriptionEditor(TransactionScope tx, long queueId) {
    subscriptions = new Subscriptions(tx, queueId);
  }

  public void set(String object, String subscriber, boolean subscribed) {
    buffered.computeIfAbsent(object, unused -> new HashMap<>()).put(subscriber, subscribed);
    if (++bufferedCount == MOST_BUFFERED) {
      flush();
    }
  }

  /** Applies the changes a level at a time, with one read for each. */
  public void flush() {
    List<Errand> errands =
        buffered.entrySet().stream()
            .map(object ->
                new Errand(
                    Point.of(subscriptions.rootRowOf(object.getKey().getBytes(UTF_8))),
                    0,
                    object.getValue()))
            .toList();
    while (!errands.isEmpty()) {
      List<Result> pages =
          subscriptions.rows().get(Lists.transform(errands, errand -> errand.row().toBytes()));
      errands =
          Streams.zip(errands.stream(), pages.stream().map(Page::of), this::apply)
              .flatMap(List::stream)
              .toList();
    }
    buffered.clear();
    bufferedCount = 0;
  }

  /** Returns what is left to do on the next level. */
  private List<Errand> apply(Errand errand, Page page) {
    if (page.isSplit()) {
      return split(errand, errand.changes());
    }
    Set<String> subscribers = new TreeSet<>(page.subscribers());
    boolean changed = false;
    for (Map.Entry<String, Boolean> change : errand.changes().entrySet()) {
      changed |=
          change.getValue()
              ? subscribers.add(change.getKey())
              : subscribers.remove(change.getKey());
    }
    byte[] row = errand.row().toBytes();
    if (subscribers.size() > MOST_PER_PAGE && errand.level() < MOST_LEVELS) {
      subscriptions.rows().put(row, Page.SPLIT.encode());
      return split(errand, Maps.asMap(subscribers, unused -> true));
    } else if (changed && subscribers.isEmpty()) {
      subscriptions.rows().delete(row);
    } else if (changed) {
      subscriptions.rows().put(row, new Page(false, List.copyOf(subscribers)).encode());
    }
    return List.of();
  }

  private static List<Errand> split(Errand errand, Map<String, Boolean> changes) {
    Map<Byte, Map<String, Boolean>> byBranch = new HashMap<>();
    changes.forEach((subscriber, subscribed) -> {
      long hash = StableHash.of(subscriber.getBytes(UTF_8));
      byte branch =
          (byte) ((hash << (errand.level() * BITS_PER_LEVEL)) >>> (Long.SIZE - BITS_PER_LEVEL));
      byBranch.computeIfAbsent(branch, unused -> new HashMap<>()).put(subscriber, subscribed);
    });
    return byBranch.entrySet().stream()
        .map(branch ->
            new Errand(
                errand.row().followedBy(new byte[] {branch.getKey()}),
                errand.level() + 1,
                branch.getValue()))
        .toList();
  }
}
