package io.lahar.client.internal.admin;

import io.lahar.client.DeadLetter;
import io.lahar.client.DeadLetters;
import io.lahar.client.LateEventException;
import io.lahar.client.QueueRef;
import io.lahar.client.internal.Services;
import io.lahar.client.internal.StoredView;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.keyspace.RoutingRule;
import io.lahar.storage.pack.EventId;
import io.lahar.storage.waiting.Attempts;
import io.lahar.storage.waiting.Letter;
import io.lahar.storage.waiting.Letters;
import io.lahar.storage.waiting.WaitingRoom;
import io.lahar.tx.NotFoundException;
import io.lahar.tx.internal.TransactionIds;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads, replays and purges one group's dead letters. */
public final class DeadLetterDesk<T> implements DeadLetters<T> {
  private final Services services;
  private final QueueRef<T> queue;
  private final String group;

  public DeadLetterDesk(Services services, QueueRef<T> queue, String group) {
    this.services = services;
    this.queue = queue;
    this.group = group;
  }

  @Override
  public Stream<DeadLetter<T>> stream() {
    RoutingRule rule = rule();
    return Stream.iterate(
            read(letters -> letters.after(EventId.START)),
            page -> !page.isEmpty(),
            page -> read(letters -> letters.after(page.getLast().id())))
        .flatMap(List::stream)
        .map(letter -> shown(letter, rule));
  }

  @Override
  public DeadLetter<T> get(String id) {
    return shown(read(letters -> find(letters, id)), rule());
  }

  @Override
  public long count() {
    return read(Letters::count);
  }

  @Override
  public void replay(Collection<String> ids) {
    remove(ids, /* replay= */ true);
  }

  @Override
  public long replayAll() {
    return removeAll(/* replay= */ true);
  }

  @Override
  public void purge(Collection<String> ids) {
    remove(ids, /* replay= */ false);
  }

  @Override
  public long purgeAll() {
    return removeAll(/* replay= */ false);
  }

  private void remove(Collection<String> ids, boolean replay) {
    var _ =
        remove(
            letters -> {
              List<Letter> chosen =
                  ids.stream()
                      .map(id -> find(letters, id))
                      .distinct()
                      .sorted(Comparator.comparing(Letter::id))
                      .toList();
              for (Letter letter : chosen) {
                if (replay && letters.hasExpired(letter)) {
                  throw new LateEventException(
                      "Dead letter '"
                          + letter.id()
                          + "' cannot be replayed: group '"
                          + group
                          + "' has expired its time bucket.");
                }
              }
              return chosen;
            },
            replay);
  }

  // Going by id, it does not meet a letter again that dies a second time.
  private long removeAll(boolean replay) {
    return Stream.iterate(
            remove(letters -> letters.after(EventId.START), replay),
            page -> !page.seen().isEmpty(),
            page -> remove(letters -> letters.after(page.seen().getLast().id()), replay))
        .mapToLong(Removal::count)
        .sum();
  }

  /** The letters that were looked at, and how many of them went. */
  private record Removal(List<Letter> seen, int count) {}

  private Removal remove(Function<Letters, List<Letter>> choice, boolean replay) {
    return new CatalogEditor(services.transactions())
        .call(
            queue.name(),
            found -> found.name().equals(group),
            edit -> {
              Letters letters =
                  new Letters(
                      new WaitingRoom(edit.tx(), edit.before().id(), edit.before().group(group)));
              List<Letter> chosen = choice.apply(letters);
              List<Letter> going =
                  chosen.stream().filter(letter -> !replay || !letters.hasExpired(letter)).toList();
              letters.remove(edit.before(), going, replay);
              return new Removal(chosen, going.size());
            });
  }

  private <R> R read(Function<Letters, R> question) {
    return services
        .transactions()
        .run(tx -> {
          QueueState state = services.catalog().queue(tx, queue.name());
          return question.apply(new Letters(new WaitingRoom(tx, state.id(), state.group(group))));
        });
  }

  private Letter find(Letters letters, String id) {
    return EventId.parse(id)
        .flatMap(letters::find)
        .orElseThrow(() ->
            new NotFoundException(
                "Group '"
                    + group
                    + "' of queue '"
                    + queue.name()
                    + "' has no dead letter '"
                    + id
                    + "'."));
  }

  private RoutingRule rule() {
    return services.catalog().current(queue.name()).group(group).partitioning().rule();
  }

  private DeadLetter<T> shown(Letter letter, RoutingRule rule) {
    Attempts attempts = letter.event().attempts();
    return new DeadLetter<>(
        letter.id().toString(),
        new StoredView<>(letter.event().event(), rule, queue.codec()),
        attempts.error(),
        attempts.count(),
        letter.partition(),
        TransactionIds.timeOf(letter.buriedBy()));
  }
}
