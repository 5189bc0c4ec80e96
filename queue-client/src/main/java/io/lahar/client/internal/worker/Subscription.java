package io.lahar.client.internal.worker;

import io.lahar.client.internal.CatalogCache;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueState;
import io.lahar.tx.NotFoundException;

/** The group that a worker serves. A later group of the same name is another one. */
record Subscription(String queueName, String groupName, long groupId) {
  static Subscription of(QueueState queue, String groupName) {
    return new Subscription(queue.name(), groupName, queue.group(groupName).id());
  }

  QueueState queueIn(CatalogCache catalog) {
    try {
      return catalog.current(queueName);
    } catch (NotFoundException _) {
      throw dropped();
    }
  }

  Group groupIn(QueueState queue) {
    return queue
        .findGroup(groupName)
        .filter(group -> group.id() == groupId)
        .orElseThrow(this::dropped);
  }

  private NotFoundException dropped() {
    return new NotFoundException("The worker has stopped, because its " + this + " was dropped.");
  }

  @Override
  public String toString() {
    return "group '" + groupName + "' of queue '" + queueName + "'";
  }
}
