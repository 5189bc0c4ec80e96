package io.lahar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lahar.client.StopWorkerException;
import io.lahar.tx.LaharException;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Runs a command, and turns its errors into a message and an exit code. */
public final class Main {
  private static final int FAILED = 1;
  private static final int MISUSED = 2;

  private Main() {}

  public static void main(String[] arguments) {
    // System.out swallows errors, and an event must not be committed unless it was written.
    Console console =
        new Console(
            new FileInputStream(FileDescriptor.in),
            new FileOutputStream(FileDescriptor.out),
            new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8),
            System.getenv(),
            Boolean.getBoolean("lahar.interactive"));
    System.setOut(System.err);
    System.exit(run(console, arguments));
  }

  static int run(Console console, String... arguments) {
    // Java has put this character for bytes that it could not read. As a key it would match
    // nothing.
    if (Stream.of(arguments).anyMatch(argument -> argument.contains("\uFFFD"))) {
      console.say(
          "lahar: An argument is not text in this locale. Use UTF-8, as with LC_ALL=C.UTF-8.");
      return MISUSED;
    }
    return new CommandLine(new Lahar(console))
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .registerConverter(Duration.class, Times::duration)
        .registerConverter(Instant.class, Times::time)
        .setOut(new PrintWriter(console.out(), true, UTF_8))
        .setErr(new PrintWriter(console.err(), true, UTF_8))
        .setParameterExceptionHandler((error, _) -> misused(console, error))
        .setExecutionExceptionHandler((error, command, parsed) -> failed(console, error))
        .execute(arguments);
  }

  private static int misused(Console console, CommandLine.ParameterException error) {
    console.say("lahar: " + error.getMessage());
    CommandLine.UnmatchedArgumentException.printSuggestions(error, console.err());
    console.say("See '" + error.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
    return MISUSED;
  }

  /** Only a fault in Lahar itself gets a stack trace. */
  private static int failed(Console console, Exception error) throws Exception {
    if (error instanceof LaharException
        || error instanceof IllegalArgumentException
        || error instanceof CommandLine.TypeConversionException
        || error instanceof StopWorkerException) {
      console.say("lahar: " + error.getMessage());
    } else if (error instanceof IOException failure) {
      console.say("lahar: " + describe(failure));
    } else {
      throw error;
    }
    return FAILED;
  }

  // These name only the file, and leave the cause to their class.
  private static String describe(IOException error) {
    if (error instanceof NoSuchFileException) {
      return "There is no file " + error.getMessage() + ".";
    } else if (error instanceof AccessDeniedException) {
      return "No permission to use " + error.getMessage() + ".";
    } else if (error instanceof FileAlreadyExistsException) {
      return error.getMessage() + " is not a folder.";
    }
    return String.valueOf(error.getMessage());
  }
}
