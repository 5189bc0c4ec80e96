package io.lahar.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A group, or one tenant of it. */
final class GroupPart {
  @Mixin GroupArgument group = new GroupArgument();

  @Option(
      names = "--tenant",
      parameterConsumer = AnyText.class,
      paramLabel = "TENANT",
      description = "Only this one.")
  @Nullable String tenant;

  @Override
  public String toString() {
    return (tenant == null ? "" : "tenant '" + tenant + "' of ") + group;
  }
}
