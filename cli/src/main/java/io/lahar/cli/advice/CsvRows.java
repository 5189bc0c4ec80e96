package io.lahar.cli.advice;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import com.google.common.base.CharMatcher;
import io.lahar.tx.LimitExceededException;
import io.lahar.tx.RefusedException;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Splits text into rows of cells, and leaves out the empty rows. */
final class CsvRows {
  /** As many as a spreadsheet has. */
  static final int MAX_COLUMNS = 16_384;

  private static final CsvFactory CSV =
      CsvFactory.builder().enable(CsvParser.Feature.TRIM_SPACES).build();

  private final CsvParser parser;
  private final LongConsumer onRowStart;

  CsvRows(Reader text, char separator, LongConsumer onRowStart) throws IOException {
    this.onRowStart = onRowStart;
    parser = CSV.createParser(text);
    parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(separator));
  }

  /** Returns null at the end. */
  @Nullable CsvRow next() throws IOException {
    for (boolean afterGap = false; parser.nextToken() != null; afterGap = true) {
      long line = parser.currentLocation().getLineNr();
      onRowStart.accept(line);
      List<String> cells = cells(line);
      for (String cell : cells) {
        if (!cell.isEmpty()) {
          return new CsvRow(line, cells, afterGap);
        }
      }
    }
    return null;
  }

  private List<String> cells(long line) throws IOException {
    List<String> cells = new ArrayList<>();
    try {
      while (parser.nextToken() == JsonToken.VALUE_STRING) {
        if (cells.size() == MAX_COLUMNS) {
          throw new LimitExceededException(
              "Line " + line + " is over the limit of " + Words.count(MAX_COLUMNS, "column") + ".");
        }
        cells.add(CharMatcher.whitespace().trimFrom(parser.getText()));
      }
    } catch (JsonProcessingException e) {
      throw new RefusedException(
          "Line "
              + line
              + " has a quoted cell that is not closed, or that goes on after its closing quote."
              + " Write a quote inside a cell as \"\".",
          e);
    }
    return cells;
  }
}
