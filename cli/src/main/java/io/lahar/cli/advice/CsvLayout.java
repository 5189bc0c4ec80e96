package io.lahar.cli.advice;

import static java.util.Comparator.comparingLong;

import io.lahar.tx.RefusedException;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table's separator and header, as its first rows show them.
 *
 * @param titleRows how many rows above the header hold anything but a {@code sep=} line
 */
record CsvLayout(char separator, CsvRow header, int titleRows) {
  private static final int HEAD_ROWS = 200;
  private static final String SEPARATORS = ",;\t|";
  private static final Pattern SEPARATOR_LINE =
      Pattern.compile("(?i)\"?sep=([^\"\\r\\n])\"?[,;\\t ]*\\R");
  private static final Pattern NUMBER_OR_DATE = Pattern.compile("[-+]?\\d[-+\\d.,:/TZ ]*");

  static CsvLayout of(String head, List<String> keys) throws IOException {
    Matcher declared = SEPARATOR_LINE.matcher(head);
    Split split =
        declared.lookingAt() ? Split.of(head, declared.group(1).charAt(0), 2) : bestSplit(head);
    if (split.rows().isEmpty()) {
      throw split.problem() == null ? noHeader(head) : split.problem();
    }
    int header = headerAmong(split.rows(), keys);
    return new CsvLayout(split.separator(), split.rows().get(header), header);
  }

  private static RefusedException noHeader(String head) {
    return new RefusedException(
        head.length() < InputText.HEAD_CHARS
            ? "The input is empty."
            : "The input has no header in its first 256 KiB.");
  }

  private static Split bestSplit(String head) throws IOException {
    List<Split> splits = new ArrayList<>();
    for (int i = 0; i < SEPARATORS.length(); i++) {
      splits.add(Split.of(head, SEPARATORS.charAt(i), 1));
    }
    Comparator<Split> byFit = comparingLong(Split::dividedRows).thenComparingLong(Split::cells);
    List<Split> tables = splits.stream().filter(Split::isTable).sorted(byFit.reversed()).toList();
    if (tables.size() > 1 && byFit.compare(tables.get(0), tables.get(1)) == 0) {
      throw new RefusedException(
          "From line "
              + tables.get(0).rows().getFirst().line()
              + " on, the separator could be "
              + tables.get(0).separatorName()
              + " or "
              + tables.get(1).separatorName()
              + ". Name it in a first line such as sep=;");
    }
    return (tables.isEmpty() ? splits : tables).getFirst();
  }

  private static int headerAmong(List<CsvRow> rows, List<String> keys) {
    int spanning = firstToSpanTheTable(rows);
    // Further down, a key could be a mere value. A header would have an empty row above it.
    Optional<Integer> naming =
        IntStream.concat(
                IntStream.iterate(spanning, row -> row >= 0, row -> row - 1),
                IntStream.range(spanning, rows.size()).filter(row -> rows.get(row).afterGap()))
            .filter(row -> !keys.isEmpty() && keys.stream().allMatch(rows.get(row)::names))
            .boxed()
            .findFirst();
    if (naming.isPresent()) {
      return naming.get();
    }
    if (keys.stream().noneMatch(rows.get(spanning)::names)) {
      refuseDoubtfulHeader(rows, spanning);
    }
    return spanning;
  }

  /** Titles leave columns empty that the data fills. The first column may be an unnamed index. */
  private static int firstToSpanTheTable(List<CsvRow> rows) {
    int widest = rows.stream().mapToInt(CsvRow::width).max().orElseThrow();
    for (int candidate = 0; ; candidate++) {
      CsvRow row = rows.get(candidate);
      List<CsvRow> below = rows.subList(candidate + 1, rows.size());
      boolean isLoneTitle =
          row.values().size() == 1 && below.stream().anyMatch(CsvLayout::startsATable);
      if (!isLoneTitle
          && IntStream.range(1, widest)
              .noneMatch(column -> row.cell(column).isEmpty() && mostFill(below, column))) {
        return candidate;
      }
    }
  }

  private static boolean startsATable(CsvRow row) {
    return row.afterGap() && row.values().size() > 1;
  }

  private static boolean mostFill(List<CsvRow> rows, int column) {
    return 2 * rows.stream().filter(row -> !row.cell(column).isEmpty()).count() > rows.size();
  }

  private static void refuseDoubtfulHeader(List<CsvRow> rows, int index) {
    CsvRow header = rows.get(index);
    if (index > 0
        && !header.afterGap()
        && 2 * rows.get(index - 1).values().size() > header.values().size()) {
      throw new RefusedException(
          "The header could be line "
              + rows.get(index - 1).line()
              + ", which does not name every column, or line "
              + header.line()
              + ". Complete the one or delete what is above the other, or name a column with --key.");
    }
    for (String name : header.values()) {
      if (NUMBER_OR_DATE.matcher(name).matches()) {
        throw new RefusedException(
            "Line "
                + header.line()
                + " should be the header, but "
                + Words.quote(name)
                + " looks like data. Add a header, or name one of its columns with --key.");
      }
    }
  }

  /** The first rows under one separator, up to any problem. */
  private record Split(char separator, List<CsvRow> rows, @Nullable RefusedException problem) {
    static Split of(String head, char separator, int firstLine) throws IOException {
      CsvRows parser = new CsvRows(new StringReader(head), separator, _ -> {});
      List<CsvRow> rows = new ArrayList<>();
      try {
        for (CsvRow row; rows.size() < HEAD_ROWS && (row = parser.next()) != null; ) {
          if (row.line() >= firstLine) {
            rows.add(row);
          }
        }
      } catch (RefusedException e) {
        return new Split(separator, rows, e);
      }
      if (head.length() == InputText.HEAD_CHARS && !rows.isEmpty()) {
        rows.removeLast(); // It may be cut short.
      }
      return new Split(separator, rows, null);
    }

    /** A separator in a few cells of a single column does not make a table. */
    boolean isTable() {
      long fromFirstDivided = rows.stream().dropWhile(row -> row.cells().size() == 1).count();
      return dividedRows() > 0
          && (fromFirstDivided == rows.size()
              || (dividedRows() > 1 && 2 * dividedRows() > fromFirstDivided));
    }

    long dividedRows() {
      return rows.stream().filter(row -> row.cells().size() > 1).count();
    }

    long cells() {
      return rows.stream().mapToLong(row -> row.cells().size()).sum();
    }

    String separatorName() {
      return separator == '\t' ? "a tab" : "'" + separator + "'";
    }
  }
}
