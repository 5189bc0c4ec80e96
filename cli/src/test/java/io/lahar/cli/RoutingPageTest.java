package io.lahar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Strings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.Test;

/** Runs the examples of docs/routing.md, and compares what they print. */
public class RoutingPageTest extends CommandTest {
  private static final Pattern EXAMPLE = Pattern.compile("```console\n(.*?)```", Pattern.DOTALL);
  private static final Pattern STEP =
      Pattern.compile("\\$ (?:echo '(.*)' \\| )?lahar (.*)\n((?:[^$].*\n)*)");

  @Test
  public void eachModelHasAnExampleThatWorks() throws IOException {
    String page = Files.readString(Path.of(System.getProperty("lahar.root"), "docs", "routing.md"));
    List<String> commands = new ArrayList<>();

    for (MatchResult example : EXAMPLE.matcher(page).results().toList()) {
      assertThat(STEP.matcher(example.group(1)).replaceAll("")).as("what is not a step").isEmpty();
      for (MatchResult step : STEP.matcher(example.group(1)).results().toList()) {
        commands.add(step.group(2));
        Run run =
            pipe(Strings.nullToEmpty(step.group(1)), step.group(2).split(" ")).assertSucceeded();
        assertThat(run.out()).as(step.group(2)).isEqualTo(step.group(3));
      }
    }

    assertThat(String.join("\n", commands))
        .contains(
            "--routing entity",
            "--routing tenant",
            "--routing geo",
            "--routing graph",
            "--routing time");
  }
}
