package io.lahar.tx.internal.client;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.lahar.tx.ClusterUnavailableException;
import io.lahar.tx.ConflictException;
import io.lahar.tx.LaharException;
import io.lahar.tx.LimitExceededException;
import io.lahar.tx.Outcome;
import io.lahar.tx.OutcomeUnknownException;
import io.lahar.tx.RefusedException;
import io.lahar.tx.TransactionExpiredException;
import io.lahar.tx.internal.Backoff;
import io.lahar.tx.internal.Batcher;
import io.lahar.tx.internal.Guard;
import io.lahar.tx.internal.IdSet;
import io.lahar.tx.internal.InvalidList;
import io.lahar.tx.internal.protocol.Answer;
import io.lahar.tx.internal.protocol.Call;
import io.lahar.tx.internal.protocol.Reply;
import io.lahar.tx.internal.protocol.Request;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.Result;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends requests to the transaction host. Concurrent requests share an RPC. Thread-safe. */
public final class HostClient {
  private static final Logger LOG = LoggerFactory.getLogger(HostClient.class);
  // Well inside a lease, so that a renewal finds a host that has moved.
  private static final Duration LONGEST_ATTEMPT = Duration.ofSeconds(8);
  private static final long MAX_CALL_BYTES = 4 << 20;
  private static final byte[] ROW = {'r'};
  private static final byte[] COLUMN = {};

  private final Cluster cluster;
  private final TableName table;
  private final Batcher<List<Request>, List<Reply>> batcher;
  private volatile InvalidList invalid = InvalidList.UNKNOWN;

  public HostClient(Cluster cluster) {
    this.cluster = cluster;
    table = cluster.namespace().transactions();
    batcher =
        new Batcher<>(
            this::call,
            requests -> requests.stream().mapToLong(Request::sizeBytes).sum(),
            MAX_CALL_BYTES);
  }

  /** The invalid list, at least as new as every reply that has been returned. */
  public InvalidList invalid() {
    return invalid;
  }

  /** Repeats the request until it is answered, it is refused, or the timeout has passed. */
  public <R extends Reply> R send(Request request, Class<R> expected) {
    Backoff backoff = new Backoff(cluster.settings().timeout());
    while (true) {
      try {
        Reply reply = sendOnce(List.of(request)).get(0);
        if (reply instanceof Reply.OverLimit overLimit) {
          throw new LimitExceededException(overLimit.message());
        } else if (reply instanceof Reply.Denied denied) {
          throw new RefusedException(denied.message());
        }
        return expected.cast(reply);
      } catch (ClusterUnavailableException e) {
        if (!backoff.pause()) {
          throw e;
        }
      }
    }
  }

  /**
   * Returns once the transaction has committed. Once a commit is sent, only the host's word says
   * that it failed, so every other error is retried and then reported as an unknown outcome.
   *
   * @throws OutcomeUnknownException if the host gives no answer within the limit; any other {@link
   *     LaharException} means that the transaction will never commit
   */
  public void commit(Request.Commit request, Duration limit) {
    long id = request.id();
    Reply reply = answerTo(request, limit);
    if (reply instanceof Reply.Conflict) {
      throw new ConflictException(
          "Transaction " + id + " conflicts with one that committed after it began.");
    } else if (reply instanceof Reply.OverLimit overLimit) {
      throw new LimitExceededException(overLimit.message());
    } else if (reply.equals(new Reply.Status(Outcome.NOT_COMMITTED))) {
      throw expired(id);
    } else if (!reply.equals(new Reply.Status(Outcome.COMMITTED))) {
      throw new OutcomeUnknownException(id, null);
    }
  }

  public Outcome outcome(long id) {
    return send(new Request.GetOutcome(id), Reply.Status.class).outcome();
  }

  /** Ends the transaction if it is still open, and says how it stands. */
  public Outcome invalidate(long id) {
    return send(new Request.Invalidate(id), Reply.Status.class).outcome();
  }

  /** As {@link #invalidate}, but it neither waits for the cluster nor fails. */
  public void tryToInvalidate(long id) {
    tryToEnd(id, new Request.Invalidate(id));
  }

  void tryToEnd(long id, Request end) {
    try {
      sendOnce(List.of(end));
    } catch (RuntimeException e) {
      LOG.debug("Could not end transaction {}; it will expire", id, e);
    }
  }

  static TransactionExpiredException expired(long id) {
    return new TransactionExpiredException(
        "Transaction "
            + id
            + " has expired: it ran past its time limit, or its client was out of touch for a whole lease.");
  }

  public Activity activity(LongStream topics) {
    IdSet asked = IdSet.of(topics);
    return new Activity(asked, send(new Request.GetActivity(asked), Reply.Activity.class));
  }

  /** Makes one attempt. */
  @CanIgnoreReturnValue
  public List<Reply> sendOnce(List<Request> requests) {
    try {
      return batcher.submit(requests);
    } catch (IOException e) {
      throw cluster.translate(table, e);
    }
  }

  private Reply answerTo(Request.Commit request, Duration limit) {
    Backoff backoff = new Backoff(limit);
    while (true) {
      try {
        return sendOnce(List.of(request)).get(0);
      } catch (RuntimeException e) {
        if (cluster.isClosed() || !backoff.pause()) {
          throw new OutcomeUnknownException(request.id(), e);
        }
      }
    }
  }

  // The coprocessor answers an Append in place of HBase, which makes it an RPC.
  private List<List<Reply>> call(List<List<Request>> batch) throws IOException {
    Call call = new Call(invalid.version(), ImmutableList.copyOf(Iterables.concat(batch)));
    Append append = new Append(ROW).addColumn(Guard.FAMILY, COLUMN, call.encode());
    append.setPriority(cluster.settings().hostPriority());
    Duration limit = Comparators.min(cluster.settings().timeout(), LONGEST_ATTEMPT);
    Result result = Cluster.await(cluster.oneAttempt(table, limit).append(append), limit);

    Answer answer = Answer.decode(result.value());
    InvalidList sent = answer.invalid();
    // A host that was frozen can answer late, with an older list.
    if (sent != null && sent.version() > invalid.version()) {
      invalid = sent;
    }
    List<List<Reply>> replies = new ArrayList<>();
    int from = 0;
    for (List<Request> requests : batch) {
      replies.add(answer.replies().subList(from, from + requests.size()));
      from += requests.size();
    }
    return replies;
  }
}
