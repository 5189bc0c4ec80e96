package io.lahar.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import io.lahar.client.Delivery;
import io.lahar.client.EventHandler;
import io.lahar.client.StopWorkerException;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs a program on one event, with the payload as its input and the rest in its environment. */
final class EventCommand implements EventHandler<byte[]> {
  private static final CharMatcher NAME_CHARS =
      CharMatcher.inRange('A', 'Z').or(CharMatcher.inRange('0', '9'));
  private static final List<String> OWN_VARIABLES =
      List.of(
          "LAHAR_KEY",
          "LAHAR_HEADER_",
          "LAHAR_TYPE",
          "LAHAR_EVENT_TIME",
          "LAHAR_PLACE",
          "LAHAR_SUBSCRIBER");
  // Linux refuses a variable of 128 KiB, and no event may be able to keep the program from
  // starting.
  private static final int MOST_VALUE_CHARS = 30_000;
  private static final int MOST_VARIABLES = 1_000;

  /** The program ran, and did not succeed. */
  static final class Failure extends Exception {
    Failure(String message) {
      super(message, null, false, false);
    }

    @Override
    @SuppressWarnings(
        "OverrideThrowableToString") // A dead letter shows this, and the class's name says nothing.
    public String toString() {
      return String.valueOf(getMessage());
    }
  }

  private final List<String> command;
  private final GroupArgument group;
  private final Optional<String> routingKey;

  EventCommand(List<String> command, GroupArgument group, Optional<String> routingKey) {
    this.command = command;
    this.group = group;
    this.routingKey = routingKey;
  }

  /** For when an event is finished before its run, so that a mistyped name would lose it. */
  void checkExists() {
    String program = command.getFirst();
    Stream<Path> places =
        program.contains(File.separator)
            ? Stream.of(Path.of(program))
            : Splitter.on(File.pathSeparator)
                .splitToStream(Strings.nullToEmpty(System.getenv("PATH")))
                .map(folder -> Path.of(folder, program));
    checkArgument(
        places.anyMatch(file -> Files.isRegularFile(file) && Files.isExecutable(file)),
        "Cannot run program \"%s\": there is no such executable file.",
        program);
  }

  @Override
  public void handle(Delivery<byte[]> delivery) throws Failure, InterruptedException {
    Process process = start(delivery);
    // On a thread of its own, so that a program which reads nothing can still be given up on.
    Thread.ofVirtual().start(() -> feed(process, delivery.value()));
    try {
      if (process.waitFor() != 0) {
        throw new Failure(
            command.getFirst()
                + " ended with exit code "
                + process.exitValue()
                + " on event "
                + delivery.id()
                + ", attempt "
                + delivery.attempt()
                + ".");
      }
    } catch (InterruptedException e) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
      throw e;
    }
  }

  private Process start(Delivery<byte[]> delivery) throws Failure {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectOutput(ProcessBuilder.Redirect.INHERIT)
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    Map<String, String> variables = variablesOf(delivery);
    if (variables.size() > MOST_VARIABLES
        || variables.values().stream().anyMatch(value -> value.length() > MOST_VALUE_CHARS)) {
      throw new Failure(
          "The keys and headers of event "
              + delivery.id()
              + " are too many or too long for a program's environment.");
    }
    builder
        .environment()
        .keySet()
        .removeIf(name -> OWN_VARIABLES.stream().anyMatch(name::startsWith));
    builder
        .environment()
        .putAll(Maps.transformValues(variables, value -> value.replace("\0", "\\x00")));
    try {
      return builder.start();
    } catch (IOException e) {
      throw new StopWorkerException(
          String.valueOf(e.getMessage()).strip() + ". No attempt was used.", e);
    }
  }

  private Map<String, String> variablesOf(Delivery<byte[]> delivery) {
    Map<String, String> variables =
        new HashMap<>(
            Map.of(
                "LAHAR_QUEUE",
                group.queue.name,
                "LAHAR_GROUP",
                group.name,
                "LAHAR_PARTITION",
                Integer.toString(delivery.partition()),
                "LAHAR_EVENT_ID",
                delivery.id(),
                "LAHAR_DELIVERY_ID",
                delivery.deliveryId(),
                "LAHAR_ATTEMPT",
                Integer.toString(delivery.attempt()),
                "LAHAR_ENQUEUE_TIME",
                delivery.enqueueTime().toString()));
    routingKey
        .flatMap(delivery::keyBytes)
        .ifPresent(key -> variables.put("LAHAR_KEY", EventListings.shown(key)));
    delivery
        .keys()
        .forEach((name, key) ->
            variables.put("LAHAR_KEY_" + variableName(name), EventListings.shown(key)));
    delivery
        .headers()
        .forEach((name, text) -> variables.put("LAHAR_HEADER_" + variableName(name), text));
    delivery.place().ifPresent(place -> variables.put("LAHAR_PLACE", place));
    delivery.subscriber().ifPresent(name -> variables.put("LAHAR_SUBSCRIBER", name));
    delivery.type().ifPresent(type -> variables.put("LAHAR_TYPE", type));
    delivery.eventTime().ifPresent(time -> variables.put("LAHAR_EVENT_TIME", time.toString()));
    return variables;
  }

  private static String variableName(String name) {
    return NAME_CHARS.negate().replaceFrom(Ascii.toUpperCase(name), '_');
  }

  private static void feed(Process process, byte[] payload) {
    try (OutputStream in = process.getOutputStream()) {
      in.write(payload);
    } catch (IOException _) {
      // A program need not read its input. Its exit code says how it went.
    }
  }
}
