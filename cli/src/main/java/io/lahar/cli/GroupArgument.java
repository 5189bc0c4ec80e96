package io.lahar.cli;

import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The queue and the group that a command names first. */
final class GroupArgument {
  @Mixin QueueArgument queue = new QueueArgument();

  @Parameters(index = "1", paramLabel = "GROUP", description = "The group's name.")
  String name = "";

  @Override
  public String toString() {
    return "group '" + name + "' of queue '" + queue.name + "'";
  }
}
