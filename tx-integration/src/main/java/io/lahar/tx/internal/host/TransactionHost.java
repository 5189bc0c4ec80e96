package io.lahar.tx.internal.host;

import com.google.common.base.Ticker;
import io.lahar.tx.internal.Batcher;
import io.lahar.tx.internal.InvalidList;
import io.lahar.tx.internal.protocol.Answer;
import io.lahar.tx.internal.protocol.Call;
import io.lahar.tx.internal.protocol.Reply;
import io.lahar.tx.internal.protocol.Request;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Answers calls, and never from state that is not durable.
 *
 * <p>Concurrent calls are applied together and share one write to the journal; only then is any of
 * them answered. After a failure of any kind the state in memory is thrown away, and the next call
 * loads it again from the region.
 */
public final class TransactionHost {
  private static final int MAX_REQUESTS_PER_WRITE = 10_000;

  private record Received(Caller caller, Call call) {}

  private final HostRegion region;
  private final Ticker ticker;
  private final Batcher<Received, Answer> batcher =
      new Batcher<>(
          this::process, received -> received.call().requests().size(), MAX_REQUESTS_PER_WRITE);

  // Only the batcher's step touches this, and the batcher runs one step at a time.
  private @Nullable HostState state;

  public TransactionHost(HostRegion region, Ticker ticker) {
    this.region = region;
    this.ticker = ticker;
  }

  /** If this throws, the call may or may not have taken effect, and the caller is to repeat it. */
  public Answer answer(Caller caller, Call call) throws IOException {
    return batcher.submit(new Received(caller, call));
  }

  private List<Answer> process(List<Received> calls) throws IOException {
    HostState current = state == null ? HostState.load(region, ticker) : state;
    state = null;

    current.expireLeases();
    List<List<Reply>> replies = new ArrayList<>();
    for (Received received : calls) {
      List<Reply> ofCall = new ArrayList<>();
      for (Request request : received.call().requests()) {
        ofCall.add(current.apply(received.caller(), request));
      }
      replies.add(ofCall);
    }
    current.save();

    state = current;
    InvalidList invalid = current.invalid();
    List<Answer> answers = new ArrayList<>();
    for (int i = 0; i < calls.size(); i++) {
      boolean behind = calls.get(i).call().invalidVersion() != invalid.version();
      answers.add(new Answer(behind ? invalid : null, replies.get(i)));
    }
    return answers;
  }
}
