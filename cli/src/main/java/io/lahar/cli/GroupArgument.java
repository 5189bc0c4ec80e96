package io.lahar.cli;

import io.lahar.client.GroupSummary;
import io.lahar.client.LaharAdmin;
import io.lahar.tx.NotFoundException;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The queue and the group that a command names first. */
final class GroupArgument {
  @Mixin QueueArgument queue = new QueueArgument();

  @Parameters(index = "1", paramLabel = "GROUP", description = "The group's name.")
  String name = "";

  static GroupArgument of(String queue, String name) {
    GroupArgument group = new GroupArgument();
    group.queue.name = queue;
    group.name = name;
    return group;
  }

  GroupSummary summary(LaharAdmin admin) {
    return admin.listGroups(queue.ref()).stream()
        .filter(group -> group.name().equals(name))
        .findAny()
        .orElseThrow(
            () -> new NotFoundException("Queue '" + queue.name + "' has no group '" + name + "'."));
  }

  @Override
  public String toString() {
    return "group '" + name + "' of queue '" + queue.name + "'";
  }
}
