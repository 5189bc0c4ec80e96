package io.lahar.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import io.lahar.client.Routing;
import java.util.ArrayList;
import java.util.List;

/** Reads the bounds of ranges as people type them. */
final class Bounds {
  static final String HELP =
      "Where each later partition starts, as in g,n; or every range, as in ..g,g..n,n..";

  private static final String TO = "..";

  private Bounds() {}

  static Routing apply(Routing ranges, List<String> typed) {
    List<String> items = typed.stream().map(String::strip).toList();
    checkArgument(
        !items.isEmpty() && !items.contains(""),
        "A bound cannot be empty. For a single range, give '..'.");
    if (items.stream().noneMatch(item -> item.contains(TO))) {
      return ranges.bounds(items);
    }
    List<String> ends = new ArrayList<>();
    for (String item : items) {
      List<String> sides = Splitter.on(TO).trimResults().splitToList(item);
      checkArgument(sides.size() == 2, "'%s' is not a range, as in g..n.", item);
      String start = sides.getFirst();
      checkArgument(
          !ends.isEmpty() || start.isEmpty(),
          "The ranges leave a gap before '%s'. Start the first with '..'.",
          start);
      if (!ends.isEmpty() && (start.isEmpty() || !start.equals(ends.getLast()))) {
        throw new IllegalArgumentException(
            "The ranges overlap or leave a gap: '"
                + item
                + "' does not start where '"
                + items.get(ends.size() - 1)
                + "' ends.");
      }
      ends.add(sides.getLast());
    }
    checkArgument(
        ends.getLast().isEmpty(),
        "The ranges leave a gap from '%s' on. End the last with '..'.",
        ends.getLast());
    return ranges.bounds(ends.subList(0, ends.size() - 1));
  }
}
