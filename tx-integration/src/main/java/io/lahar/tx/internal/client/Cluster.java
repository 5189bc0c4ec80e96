package io.lahar.tx.internal.client;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.lahar.tx.ClusterUnavailableException;
import io.lahar.tx.LaharException;
import io.lahar.tx.NotFoundException;
import io.lahar.tx.RefusedException;
import io.lahar.tx.TransactionExpiredException;
import io.lahar.tx.internal.Attachment;
import io.lahar.tx.internal.Coprocessors;
import io.lahar.tx.internal.Guard;
import io.lahar.tx.internal.Namespace;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.AdvancedScanResultConsumer;
import org.apache.hadoop.hbase.client.AsyncAdmin;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.AsyncTableRegionLocator;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.RetriesExhaustedException;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.apache.hadoop.hbase.zookeeper.ZKConfig;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The connection to HBase, and the one place that turns its errors into Lahar's. */
public final class Cluster implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Cluster.class);
  private static final Duration LONGEST_CONNECT = Duration.ofSeconds(10);
  private static final Duration LONGEST_ATTEMPT = Duration.ofSeconds(20);
  private static final long READ_RETRY_PAUSE_MILLIS = 10;
  // HBase gives up at the timeout too, and its error says why.
  private static final Duration TIME_TO_FAIL = Duration.ofMillis(500);

  private final AsyncConnection connection;
  private final ClientSettings settings;

  private Cluster(AsyncConnection connection, ClientSettings settings) {
    this.connection = connection;
    this.settings = settings;
  }

  public static Cluster connect(Configuration configuration, ClientSettings settings) {
    CompletableFuture<AsyncConnection> connecting =
        ConnectionFactory.createAsyncConnection(configuration);
    try {
      return new Cluster(
          await(connecting, Comparators.min(settings.timeout(), LONGEST_CONNECT)), settings);
    } catch (IOException e) {
      var unused = connecting.thenAccept(Cluster::closeQuietly);
      throw new ClusterUnavailableException(
          "Cannot connect to HBase through ZooKeeper at "
              + ZKConfig.getZKQuorumServersString(configuration)
              + ": "
              + describe(e)
              + ". Check that it runs, and that this is its address.",
          e);
    }
  }

  public ClientSettings settings() {
    return settings;
  }

  public Namespace namespace() {
    return settings.namespace();
  }

  public AsyncAdmin admin() {
    checkOpen();
    return connection.getAdmin();
  }

  public Configuration configuration() {
    return connection.getConfiguration();
  }

  public AsyncTableRegionLocator locator(TableName table) {
    checkOpen();
    return connection.getRegionLocator(table);
  }

  /** This installation's own tables, and those that are enabled for it. */
  public List<TableDescriptor> tables() {
    return join(namespace().catalog(), admin().listTableDescriptors()).stream()
        .filter(
            table -> Coprocessors.of(table).map(Attachment::owner).equals(Optional.of(namespace())))
        .toList();
  }

  /** A table for reads, which HBase repeats by itself until the timeout. */
  public AsyncTable<AdvancedScanResultConsumer> reader(TableName table) {
    checkOpen();
    long timeoutMillis = settings.timeout().toMillis();
    return connection
        .getTableBuilder(table)
        .setMaxAttempts(Integer.MAX_VALUE)
        .setRetryPause(READ_RETRY_PAUSE_MILLIS, TimeUnit.MILLISECONDS)
        .setOperationTimeout(timeoutMillis, TimeUnit.MILLISECONDS)
        .setScanTimeout(timeoutMillis, TimeUnit.MILLISECONDS)
        .setReadRpcTimeout(attemptTimeout().toMillis(), TimeUnit.MILLISECONDS)
        .setRpcTimeout(attemptTimeout().toMillis(), TimeUnit.MILLISECONDS)
        .build();
  }

  /** A table that tries once, so that the caller knows of every attempt that may land late. */
  AsyncTable<AdvancedScanResultConsumer> oneAttempt(TableName table, Duration timeout) {
    checkOpen();
    return connection
        .getTableBuilder(table)
        .setMaxAttempts(1)
        .setOperationTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
        .setWriteRpcTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
        .setRpcTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
        .build();
  }

  Duration attemptTimeout() {
    return Comparators.min(settings.timeout(), LONGEST_ATTEMPT);
  }

  /** Waits for an operation on a table, for about the timeout. */
  @CanIgnoreReturnValue
  public <T extends @Nullable Object> T join(TableName table, CompletableFuture<T> operation) {
    return join(table, operation, settings.timeout().plus(TIME_TO_FAIL));
  }

  @CanIgnoreReturnValue
  public <T extends @Nullable Object> T join(
      TableName table, CompletableFuture<T> operation, Duration limit) {
    try {
      return await(operation, limit);
    } catch (IOException e) {
      throw translate(table, e);
    }
  }

  /** Waits through interrupts: a write that is abandoned halfway would be in doubt. */
  @CanIgnoreReturnValue
  @SuppressWarnings("NullAway") // It returns null only where T allows it.
  public static <T extends @Nullable Object> T await(CompletableFuture<T> operation, Duration limit)
      throws IOException {
    try {
      return Uninterruptibles.getUninterruptibly(operation, limit);
    } catch (TimeoutException e) {
      throw new IOException("no answer within " + limit.toMillis() + " ms");
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
    }
  }

  /** Returns a {@link ClusterUnavailableException} if another attempt could succeed. */
  public LaharException translate(TableName table, IOException error) {
    Throwable cause =
        error instanceof RetriesExhaustedException && error.getCause() != null
            ? error.getCause()
            : error;
    String message = String.valueOf(cause.getMessage());
    if (cause instanceof NoSuchColumnFamilyException && message.contains(Guard.FAMILY_NAME)) {
      return Guard.missingCoprocessor(table, cause);
    } else if (cause instanceof TableNotFoundException) {
      return new NotFoundException(
          namespace().owns(table)
              ? "Lahar is not installed in this namespace: there is no table "
                  + table
                  + ". Run 'lahar install'."
              : "There is no table " + table + ".");
    } else if (message.contains(Guard.TRANSACTION_ENDED)) {
      return new TransactionExpiredException("The transaction expired before its writes arrived.");
    } else if (isRefusal(cause)) {
      return new RefusedException(
          "HBase refused a call to " + table + ": " + describe(cause), cause);
    }
    return new ClusterUnavailableException(
        "The cluster is out of reach: " + describe(cause) + " (table " + table + ").", cause);
  }

  public void checkOpen() {
    checkState(!connection.isClosed(), "The Lahar client is closed.");
  }

  boolean isClosed() {
    return connection.isClosed();
  }

  @Override
  public void close() {
    closeQuietly(connection);
  }

  // HBase's client throws the plain class too, when ZooKeeper does not answer. Only what comes from
  // a server has a stack trace in its message.
  private static boolean isRefusal(Throwable error) {
    return error instanceof DoNotRetryIOException
        && (error.getClass() != DoNotRetryIOException.class
            || String.valueOf(error.getMessage()).contains("\tat "));
  }

  // A remote error's message goes on with the server's stack trace.
  private static String describe(Throwable error) {
    String message = error.getMessage() == null ? error.toString() : error.getMessage();
    return message.lines().findFirst().orElse("");
  }

  private static void closeQuietly(AsyncConnection connection) {
    try {
      connection.close();
    } catch (IOException e) {
      LOG.warn("Could not close the connection to HBase", e);
    }
  }
}
