package io.lahar.client.internal.worker;

import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueState;
import io.lahar.tx.NotFoundException;

/** The group that a worker serves. A later group of the same name is another one. */
record Subscription(String queueName, long queueId, String groupName, long groupId) {
  static Subscription of(QueueState queue, String groupName) {
    return new Subscription(queue.name(), queue.id(), groupName, queue.group(groupName).id());
  }

  Group groupIn(QueueState queue) {
    return queue
        .findGroup(groupName)
        .filter(group -> group.id() == groupId)
        .orElseThrow(this::dropped);
  }

  NotFoundException dropped() {
    return new NotFoundException("The worker has stopped, because its " + this + " was dropped.");
  }

  @Override
  public String toString() {
    return "group '" + groupName + "' of queue '" + queueName + "'";
  }
}
