package io.lahar.client.internal.admin;

import io.lahar.client.Trigger;
import io.lahar.client.internal.StoredRouting;
import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.Triggers;
import io.lahar.storage.keyspace.Atlas;
import io.lahar.storage.keyspace.GeoRule;
import io.lahar.storage.keyspace.GraphRule;
import io.lahar.storage.keyspace.HashRule;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.storage.keyspace.RoutingRule;
import io.lahar.storage.keyspace.SpreadRule;
import io.lahar.storage.keyspace.TenantRule;
import io.lahar.storage.keyspace.TimeRule;
import io.lahar.storage.keyspace.ValueRule;
import io.lahar.tx.AlreadyExistsException;
import io.lahar.tx.NotFoundException;
import io.lahar.tx.RefusedException;
import io.lahar.tx.internal.client.OpenTransaction;
import io.lahar.tx.internal.client.TransactionClient;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;

/** Makes, lists and drops table triggers. */
final class TriggerEditor {
  private static final Set<String> KEYS = Set.of(Trigger.ROW_KEY, Trigger.TABLE_KEY);

  private final TransactionClient transactions;

  TriggerEditor(TransactionClient transactions) {
    this.transactions = transactions;
  }

  void create(Trigger trigger) {
    Triggers.Entry entry =
        new Triggers.Entry(trigger.table().getNameAsString(), trigger.queue(), trigger.oldValues());
    edit((tx, triggers) -> {
      new Catalog(tx)
          .queue(trigger.queue())
          .groups()
          .forEach(group -> checkRoutable(group.partitioning(), trigger.queue()));
      if (triggers.entries().stream().anyMatch(between(trigger.table(), trigger.queue()))) {
        throw new AlreadyExistsException(
            "There is already a trigger from table "
                + trigger.table()
                + " to queue '"
                + trigger.queue()
                + "'.");
      }
      return new Triggers(Stream.concat(triggers.entries().stream(), Stream.of(entry)).toList());
    });
  }

  void drop(TableName table, String queue) {
    edit((_, triggers) -> {
      if (triggers.entries().stream().noneMatch(between(table, queue))) {
        throw new NotFoundException(
            "There is no trigger from table " + table + " to queue '" + queue + "'.");
      }
      return triggers.where(between(table, queue).negate());
    });
  }

  List<Trigger> list() {
    return transactions.run(Triggers::read).entries().stream()
        .map(entry ->
            new Trigger(TableName.valueOf(entry.table()), entry.queue(), entry.oldValues()))
        .toList();
  }

  /** For a restored copy, whose tables have other names. */
  void renameTables(UnaryOperator<TableName> renamed) {
    edit((_, triggers) ->
        new Triggers(
            triggers.entries().stream()
                .map(entry ->
                    new Triggers.Entry(
                        renamed.apply(TableName.valueOf(entry.table())).getNameAsString(),
                        entry.queue(),
                        entry.oldValues()))
                .toList()));
  }

  /** A group that needs another key would make every write to the table fail. */
  static void checkRoutable(Partitioning partitioning, String queue) {
    RoutingRule rule = partitioning.rule();
    boolean takesAnyBytes =
        switch (rule) {
          case SpreadRule _, HashRule _, TenantRule _, GraphRule _ -> true;
          case ValueRule value -> !value.numeric();
          case GeoRule geo -> geo.atlas() instanceof Atlas.HashedRegions;
          case TimeRule _ -> false;
        };
    if (!KEYS.containsAll(rule.keys()) || !takesAnyBytes) {
      throw new RefusedException(
          "Queue '"
              + queue
              + "' cannot have both a trigger and a group with "
              + new StoredRouting(partitioning)
              + ": a trigger's events have only the keys 'row' and 'table', which may hold any bytes.");
    }
  }

  private void edit(BiFunction<OpenTransaction, Triggers, Triggers> change) {
    transactions.run(tx -> {
      change.apply(tx, Triggers.read(tx)).save(tx);
      return tx;
    });
  }

  private static Predicate<Triggers.Entry> between(TableName table, String queue) {
    return entry -> entry.table().equals(table.getNameAsString()) && entry.queue().equals(queue);
  }
}
