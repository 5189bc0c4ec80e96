package io.lahar.cli.advice;

import io.lahar.tx.RefusedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Gives a survey one event for each row below a table's header. */
final class CsvFile {
  private static final Pattern TOTAL = Pattern.compile("(?i)(grand )?totals?:?|sum:?");
  private static final Pattern UNIT = Pattern.compile("[^\\p{L}\\p{N}]+|\\(\\D+\\)|\\[\\D+]");

  private record Column(int index, KeyProfile profile) {}

  private final CsvRow header;
  private final int width;
  private final Survey survey;
  private final List<Column> columns = new ArrayList<>();
  private final List<String> remarks = new ArrayList<>();
  private long shortRows;
  private long firstShortLine;

  private CsvFile(CsvRow header, Survey survey) {
    this.header = header;
    this.survey = survey;
    width = header.width();
    for (String key : survey.hasChosenKeys() ? survey.chosenKeys() : header.values()) {
      int index = indexOf(key);
      KeyProfile profile = survey.profileOf(key);
      if (profile != null) {
        columns.add(new Column(index, profile));
      }
    }
  }

  static Source read(InputText text, CsvLayout layout, Survey survey) throws IOException {
    CsvFile file = new CsvFile(layout.header(), survey);
    if (layout.titleRows() > 0) {
      file.remarks.add(
          "Took line "
              + layout.header().line()
              + " as the header, and skipped "
              + Words.count(layout.titleRows(), "row")
              + " above it.");
    }
    file.addAll(new CsvRows(text, layout.separator(), text::startRecord));
    return new Source(
        Source.Kind.CSV,
        "Read " + Words.count(survey.events(), "row") + " of CSV.",
        file.remarks,
        Set.of());
  }

  // Each row waits for the next, because only the last can be a footer.
  private void addAll(CsvRows rows) throws IOException {
    CsvRow last = null;
    for (CsvRow row = rows.next(); row != null; row = rows.next()) {
      if (row.line() == header.line() + 1 && holdsUnits(row)) {
        remarks.add("Skipped line " + row.line() + ", which looks like the columns' units.");
      } else if (row.line() > header.line() && !repeatsHeader(row)) {
        if (last != null) {
          add(last);
        }
        last = row;
      }
    }
    if (last != null && isFooter(last)) {
      remarks.add("Skipped line " + last.line() + ", which looks like totals or a footer.");
    } else if (last != null) {
      add(last);
    }
    if (shortRows > 0) {
      remarks.add(
          "Found "
              + Words.count(shortRows, "row")
              + " with fewer cells than the header, first on line "
              + firstShortLine
              + ". The absent cells count as missing.");
    }
  }

  private void add(CsvRow row) {
    if (row.width() > width) {
      throw new RefusedException(
          "Line "
              + row.line()
              + " has a value in column "
              + row.width()
              + ", but the header on line "
              + header.line()
              + " names only "
              + Words.count(width, "column")
              + ". Quote any cell that holds the separator.");
    }
    if (row.cells().size() < width && shortRows++ == 0) {
      firstShortLine = row.line();
    }
    for (Column column : columns) {
      String value = row.cell(column.index());
      if (!value.isEmpty()) {
        column.profile().add(value, row.line());
      }
    }
    survey.endEvent(row.line());
  }

  /** Files that were joined have the header again. In a single column it could be a value. */
  private boolean repeatsHeader(CsvRow row) {
    return width > 1
        && row.cell(1).equals(header.cell(1))
        && IntStream.range(0, width)
            .allMatch(
                i -> row.cell(i).replace(InputText.BYTE_ORDER_MARK, "").equals(header.cell(i)));
  }

  private boolean holdsUnits(CsvRow row) {
    return width > 1 && row.values().stream().allMatch(UNIT.asMatchPredicate());
  }

  private boolean isFooter(CsvRow row) {
    return width > 1 && (row.cells().size() == 1 || holdsTotals(row.values()));
  }

  /** The label, and then nothing but figures. */
  private static boolean holdsTotals(List<String> values) {
    return TOTAL.matcher(values.getFirst()).matches()
        && values.stream().skip(1).allMatch(value -> value.chars().noneMatch(Character::isLetter));
  }

  private int indexOf(String key) {
    int[] found = indexesOf(key::equals);
    if (found.length == 0) {
      found = indexesOf(key.strip()::equalsIgnoreCase);
    }
    if (found.length == 0) {
      throw new RefusedException(
          "There is no column "
              + Words.quote(key)
              + ". The header on line "
              + header.line()
              + " has "
              + Words.list(header.values())
              + ".");
    }
    if (found.length > 1) {
      throw new RefusedException(
          "The header on line "
              + header.line()
              + " has "
              + Words.quote(key)
              + " twice, in columns "
              + (found[0] + 1)
              + " and "
              + (found[1] + 1)
              + ". Rename one, or choose other columns with --key.");
    }
    return found[0];
  }

  private int[] indexesOf(Predicate<String> name) {
    return IntStream.range(0, width).filter(i -> name.test(header.cell(i))).toArray();
  }
}
