package io.lahar.cli;

import java.util.Stack;
import picocli.CommandLine;

/**
 * Takes the next argument as an option's value, even if it looks like an option, as a tenant's name
 * may.
 */
final class AnyText implements CommandLine.IParameterConsumer {
  @Override
  @SuppressWarnings("JdkObsolete") // Picocli's signature.
  public void consumeParameters(
      Stack<String> arguments,
      CommandLine.Model.ArgSpec option,
      CommandLine.Model.CommandSpec command) {
    if (arguments.isEmpty()) {
      throw new CommandLine.ParameterException(
          command.commandLine(), "Missing " + option.paramLabel() + " after the last option");
    }
    var _ = option.setValue(arguments.pop());
  }
}
