package io.lahar.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.lahar.client.GroupDescription;
import io.lahar.client.GroupSummary;
import io.lahar.client.QueueDescription;
import io.lahar.client.RetryPolicy;
import io.lahar.client.Routing;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How queues and groups are shown, as text and as JSON. */
final class Listings {
  private static final String NONE = "-";
  private static final int MOST_KEY_CHARS = 30;

  private Listings() {}

  static ObjectNode json(GroupSummary group) {
    Routing routing = group.routing();
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("name", group.name())
            .put("routing", model(routing))
            .put("key", Iterables.getFirst(routing.keys(), null));
    routing.keys().forEach(json.putArray("keys")::add);
    return json.put("partitions", routing.partitions()).put("paused", group.paused());
  }

  static ObjectNode json(GroupDescription group) {
    ObjectNode json = withBacklog(json(group.summary()), group.backlog(), group.oldestAge());
    RetryPolicy retries = group.summary().retries();
    json.put("retrying", group.retrying())
        .put("delayed", group.delayed())
        .put("deadLetters", group.deadLetters())
        .put("maxAttempts", retries.maxAttempts())
        .put("backoffMillis", retries.backoff().toMillis())
        .put("laterEvents", Ascii.toLowerCase(retries.laterEvents().name()));
    json.put("expiredBefore", group.expiredBefore().map(Instant::toString).orElse(null))
        .put("expiresAfterMillis", group.expiresAfter().toMillis());
    group.pausedTenants().forEach(json.putArray("pausedTenants")::add);
    ArrayNode partitions = json.putArray("byPartition");
    for (GroupDescription.Partition partition : group.partitions()) {
      ObjectNode entry =
          partitions
              .addObject()
              .put("partition", partition.index())
              .put("holder", partition.holder().orElse(null));
      withBacklog(entry, partition.backlog(), partition.oldestAge())
          .put("label", partition.label().orElse(null))
          .put("share", partition.share());
      ArrayNode hottest = entry.putArray("hottestKeys");
      partition
          .hottestKeys()
          .forEach(key -> hottest.addObject().put("value", key.value()).put("share", key.share()));
    }
    return json;
  }

  static ObjectNode json(QueueDescription queue) {
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("name", queue.name())
            .put("created", queue.created().toString())
            .put("backlog", queue.backlog())
            .put("backlogLimit", queue.backlogLimit().stream().boxed().findAny().orElse(null))
            .put("retentionMillis", queue.retention().toMillis())
            .put("spaceHeldBy", queue.spaceHeldBy().orElse(null));
    ArrayNode groups = json.putArray("groups");
    queue
        .groups()
        .forEach(group ->
            groups.add(withBacklog(json(group.summary()), group.backlog(), group.oldestAge())));
    return json;
  }

  static List<String> text(List<GroupSummary> groups) {
    return table(
        List.of("GROUP", "ROUTING", "KEY", "PARTITIONS", "STATE"), groups, Listings::cells);
  }

  static List<String> text(GroupDescription group) {
    GroupSummary summary = group.summary();
    boolean labelled =
        group.partitions().stream().anyMatch(partition -> partition.label().isPresent());
    return ImmutableList.<String>builder()
        .add(
            "Group "
                + summary.name()
                + ": "
                + summary.routing()
                + ", "
                + state(summary)
                + ", backlog "
                + group.backlog())
        .add(
            "Waiting: "
                + group.retrying()
                + " for a retry or behind a failed event, "
                + group.delayed()
                + " delayed. Dead letters: "
                + group.deadLetters()
                + ". Retries: "
                + text(summary.retries())
                + ".")
        .addAll(exclusions(group))
        .addAll(
            table(
                List.of(
                    "PARTITION",
                    "HOLDER",
                    "BACKLOG",
                    "OLDEST",
                    "SHARE",
                    "HOTTEST",
                    labelled ? "HOLDS" : ""),
                group.partitions(),
                p ->
                    Stream.of(
                        p.index(),
                        p.holder().orElse(NONE),
                        p.backlog(),
                        age(p.oldestAge()),
                        percent(p.share()),
                        hottest(p),
                        p.label().orElse(""))))
        .build();
  }

  static String percent(double share) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }

  static List<String> text(QueueDescription queue) {
    String limit =
        queue.backlogLimit().stream()
            .mapToObj(events -> " (limit " + events + ")")
            .findAny()
            .orElse("");
    String note =
        queue.groups().isEmpty()
            ? ", kept for its first group"
            : queue.spaceHeldBy().map(group -> ", space held by group " + group).orElse("");
    return ImmutableList.<String>builder()
        .add(
            "Queue "
                + queue.name()
                + ": created "
                + queue.created()
                + ", backlog "
                + queue.backlog()
                + limit
                + note
                + (queue.retention().isZero()
                    ? ""
                    : ", retention " + Times.text(queue.retention())))
        .addAll(
            table(
                List.of("GROUP", "ROUTING", "KEY", "PARTITIONS", "STATE", "BACKLOG", "OLDEST"),
                queue.groups(),
                group ->
                    Stream.concat(
                        cells(group.summary()),
                        Stream.of(group.backlog(), age(group.oldestAge())))))
        .build();
  }

  static String text(RetryPolicy policy) {
    return Console.count(policy.maxAttempts(), "attempt")
        + ", a back-off from "
        + Times.text(policy.backoff())
        + ", and later events "
        + Ascii.toLowerCase(policy.laterEvents().name());
  }

  static String andDeadLetters(long count) {
    return count == 0 ? "" : ", and " + Console.count(count, "dead letter");
  }

  @CanIgnoreReturnValue
  private static ObjectNode withBacklog(
      ObjectNode json, long backlog, Optional<Duration> oldestAge) {
    return json.put("backlog", backlog)
        .put("oldestAgeMillis", oldestAge.map(Duration::toMillis).orElse(null));
  }

  private static Stream<Object> cells(GroupSummary group) {
    return Stream.of(
        group.name(),
        model(group.routing()),
        group.routing().keys().isEmpty() ? NONE : String.join(",", group.routing().keys()),
        group.routing().partitions(),
        state(group));
  }

  private static List<String> exclusions(GroupDescription group) {
    List<String> lines = new ArrayList<>();
    if (!group.pausedTenants().isEmpty()) {
      lines.add("Paused tenants: " + String.join(", ", group.pausedTenants()));
    }
    group
        .expiredBefore()
        .ifPresent(time ->
            lines.add(
                "The buckets before "
                    + time
                    + " have expired."
                    + (group.expiresAfter().isZero()
                        ? ""
                        : " Each does " + Times.text(group.expiresAfter()) + " after it ends.")));
    return lines;
  }

  private static String hottest(GroupDescription.Partition partition) {
    return partition.hottestKeys().isEmpty()
        ? NONE
        : partition.hottestKeys().stream()
            .map(key ->
                Ascii.truncate(key.value(), MOST_KEY_CHARS, "...") + " " + percent(key.share()))
            .collect(Collectors.joining(", "));
  }

  private static String model(Routing routing) {
    return Ascii.toLowerCase(routing.model().name());
  }

  private static String state(GroupSummary group) {
    return group.paused() ? "paused" : "active";
  }

  /** As in "2h3m4.5s". */
  static String age(Optional<Duration> age) {
    return age.map(time -> time.minusMillis(time.toMillis() % 100)).map(Times::text).orElse(NONE);
  }

  static <T> List<String> table(
      List<String> header, List<T> items, Function<T, Stream<Object>> cells) {
    if (items.isEmpty()) {
      return List.of();
    }
    List<List<String>> rows = new ArrayList<>(List.of(header));
    items.forEach(item -> rows.add(cells.apply(item).map(String::valueOf).toList()));
    String format =
        IntStream.range(0, header.size())
            .map(column ->
                rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow())
            .mapToObj(width -> "%-" + Math.max(1, width) + "s")
            .collect(Collectors.joining("  "));
    return rows.stream().map(row -> format.formatted(row.toArray()).stripTrailing()).toList();
  }
}
