package io.lahar.tx.internal.client;

import io.lahar.tx.internal.IdSet;
import io.lahar.tx.internal.protocol.Reply;

/** The host's word on some topics. It may report a commit that was not, but hides none. */
public final class Activity {
  private final IdSet topics;
  private final Reply.Activity reply;

  Activity(IdSet topics, Reply.Activity reply) {
    this.topics = topics;
    this.reply = reply;
  }

  public long catalogVersion() {
    return reply.catalogVersion();
  }

  /** Whether a topic that was asked about has a commit that the transaction did not see. */
  public boolean hasNewsFor(long transactionId, long topic) {
    return reply.stamps().get(topics.countBelow(topic)) > transactionId;
  }
}
