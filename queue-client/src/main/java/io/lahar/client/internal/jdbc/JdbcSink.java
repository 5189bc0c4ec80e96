package io.lahar.client.internal.jdbc;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import com.google.common.reflect.Reflection;
import com.google.common.util.concurrent.RateLimiter;
import io.lahar.client.JdbcHandler;
import io.lahar.client.StopWorkerException;
import io.lahar.client.internal.TakenBatch;
import io.lahar.client.internal.worker.Processor;
import io.lahar.tx.ClusterUnavailableException;
import io.lahar.tx.ConflictException;
import io.lahar.tx.Outcome;
import io.lahar.tx.RefusedException;
import io.lahar.tx.internal.client.TransactionClient;
import java.lang.reflect.InvocationTargetException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commits the database first and Lahar second. The database's transaction also records the ids of
 * its deliveries, so that a batch which comes again, however it is cut, skips them.
 *
 * <p>An id is removed once Lahar has finished its event. A worker that was frozen could then add it
 * again, so each checks, after adding its ids and before committing them, that nobody has moved its
 * cursors.
 */
public final class JdbcSink<T> implements Processor<T> {
  private static final Logger LOG = LoggerFactory.getLogger(JdbcSink.class);
  private static final double SWEEPS_PER_SECOND = 1.0 / 60;
  private static final Set<String> ENDING_CALLS = Set.of("commit", "setAutoCommit", "abort");

  private final TransactionClient transactions;
  private final DataSource source;
  private final JdbcHandler<T> handler;
  private final RateLimiter sweeps = RateLimiter.create(SWEEPS_PER_SECOND);

  public JdbcSink(TransactionClient transactions, DataSource source, JdbcHandler<T> handler) {
    this.transactions = transactions;
    this.source = source;
    this.handler = handler;
    try (Connection database = source.getConnection()) {
      database.setAutoCommit(true);
      AppliedTable.ensure(database);
    } catch (SQLException e) {
      throw new RefusedException(
          "Cannot find or create the table lahar_applied in the database: " + e.getMessage(), e);
    }
  }

  @Override
  public void process(Context<T> context, TakenBatch<T> batch) throws Exception {
    long groupId = context.reader().group().id();
    try (Connection database = connect()) {
      try {
        apply(context, batch, database);
      } catch (Exception | Error e) {
        rollBack(database, e);
        throw e;
      }
    } catch (Exception e) {
      throw translate(e);
    }
    context.tx().afterCommit(() -> forget(groupId, List.copyOf(Receipts.of(batch).keySet())));
  }

  private void apply(Context<T> context, TakenBatch<T> batch, Connection database)
      throws Exception {
    database.setAutoCommit(false);
    AppliedTable applied = new AppliedTable(database, context.reader().group().id());
    Map<String, String> before;
    try {
      before = applied.findAmong(Receipts.possibleIds(batch));
    } catch (SQLException e) {
      throw outOfReach(e);
    }
    TakenBatch<T> fresh = Receipts.honour(batch, before);
    if (!fresh.events().isEmpty()) {
      handler.handle(guarded(database), fresh);
      fresh.checkOrder();
      try {
        applied.add(Receipts.of(fresh), context.tx().id());
      } catch (SQLException e) {
        throw hasState(e, "23")
            ? new ConflictException("Another worker has applied this batch.")
            : e;
      }
      context.reader().checkUnrivalled(transactions);
    }
    database.commit();
  }

  private void forget(long groupId, List<String> ids) {
    try (Connection database = source.getConnection()) {
      database.setAutoCommit(true);
      AppliedTable applied = new AppliedTable(database, groupId);
      applied.remove(ids);
      if (sweeps.tryAcquire()) {
        applied.removeOf(
            transaction -> transactions.host().outcome(transaction) == Outcome.COMMITTED);
      }
    } catch (SQLException e) {
      LOG.debug("Could not remove the ids of a finished batch; a later sweep does", e);
    }
  }

  private Connection connect() {
    try {
      return source.getConnection();
    } catch (SQLException e) {
      throw outOfReach(e);
    }
  }

  // What a driver does with an open transaction at a close is its own choice, and some commit it.
  private static void rollBack(Connection database, Throwable cause) {
    try {
      database.rollback();
    } catch (SQLException e) {
      cause.addSuppressed(e);
    }
  }

  /**
   * The classes of SQLSTATE: 40 is a deadlock or a lost race, 08 a lost connection, and 57P
   * PostgreSQL's shutdown.
   */
  private static Exception translate(Exception error) {
    for (SQLException cause :
        Iterables.filter(Throwables.getCausalChain(error), SQLException.class)) {
      if (hasState(cause, "40")) {
        return new ConflictException("The database rolled the batch back: " + cause.getMessage());
      } else if (hasState(cause, "08") || hasState(cause, "57P")) {
        return outOfReach(cause);
      }
    }
    return error;
  }

  private static boolean hasState(SQLException error, String prefix) {
    return Strings.nullToEmpty(error.getSQLState()).startsWith(prefix);
  }

  private static ClusterUnavailableException outOfReach(SQLException cause) {
    return new ClusterUnavailableException(
        "The database is out of reach: " + cause.getMessage(), cause);
  }

  /** Work that the handler committed by itself would lack its record. */
  private static Connection guarded(Connection database) {
    return Reflection.newProxy(
        Connection.class,
        (_, method, arguments) -> {
          if (ENDING_CALLS.contains(method.getName())
              || (method.getName().equals("rollback") && arguments == null)) {
            throw new StopWorkerException(
                "A JDBC handler may not call "
                    + method.getName()
                    + ": it commits by returning, and rolls back by throwing.",
                null);
          }
          try {
            return method.getName().equals("close") ? null : method.invoke(database, arguments);
          } catch (InvocationTargetException e) {
            throw requireNonNull(e.getCause());
          }
        });
  }
}
