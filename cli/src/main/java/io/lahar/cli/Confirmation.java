package io.lahar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import io.lahar.tx.RefusedException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Set;
import picocli.CommandLine.Option;

/** Asks before a command discards events. */
final class Confirmation {
  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask before discarding events.")
  boolean given;

  /** Throws unless the user agrees to the consequence. */
  void require(Console console, String consequence) throws IOException {
    if (given) {
      console.say(consequence);
      return;
    }
    if (!console.interactive()) {
      throw new RefusedException(consequence + " Nothing was changed; add --yes to go on.");
    }
    console.err().print(consequence + " Go on? [y/N] ");
    console.err().flush();
    String answer = new BufferedReader(new InputStreamReader(console.in(), UTF_8)).readLine();
    if (answer == null || !Set.of("y", "yes").contains(Ascii.toLowerCase(answer.strip()))) {
      throw new RefusedException("Nothing was changed.");
    }
  }
}
