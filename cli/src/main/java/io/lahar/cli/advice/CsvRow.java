package io.lahar.cli.advice;

import java.util.List;

/**
 * A row with at least one value. Its cells have no spaces around them.
 *
 * @param line where it starts, from 1
 * @param afterGap whether an empty row is just above it
 */
record CsvRow(long line, List<String> cells, boolean afterGap) {
  /** Empty for a column past the row's end. */
  String cell(int column) {
    return column < cells.size() ? cells.get(column) : "";
  }

  /** The number of cells up to the last value. */
  int width() {
    int width = cells.size();
    while (cells.get(width - 1).isEmpty()) {
      width--;
    }
    return width;
  }

  List<String> values() {
    return cells.stream().filter(cell -> !cell.isEmpty()).toList();
  }

  boolean names(String key) {
    return cells.stream().anyMatch(key.strip()::equalsIgnoreCase);
  }
}
