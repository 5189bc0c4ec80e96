package io.lahar.coordinator;

import io.lahar.it.support.Samples;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.junit.Test;

/** In the package of its format, which nothing else may read. */
public class AssignmentFormatTest {
  @Test
  public void assignment() throws IOException {
    Samples.check(
        "assignment",
        new Assignment(
            7,
            List.of(new Member("member-1", "1@host", 4, 9, Set.of(1))),
            List.of("member-1", Assignment.NOBODY)),
        Assignment::encode,
        Assignment::decode);
  }
}
