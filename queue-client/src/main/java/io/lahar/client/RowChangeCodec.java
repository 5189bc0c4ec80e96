package io.lahar.client;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Writes a row's change as JSON that people and other languages can read. */
final class RowChangeCodec implements Codec<RowChange> {
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record ColumnJson(
      String family, String qualifier, @Nullable String value, @Nullable String oldValue) {}

  record ChangeJson(
      String table, RowChange.Operation operation, String row, List<ColumnJson> columns) {}

  private final Codec<ChangeJson> json = Codec.json(ChangeJson.class);

  @Override
  public byte[] encode(RowChange change) throws IOException {
    List<ColumnJson> columns =
        change.columns().stream()
            .map(column ->
                new ColumnJson(
                    Bytes.toStringBinary(column.family()),
                    Bytes.toStringBinary(column.qualifier()),
                    text(column.value()),
                    text(column.oldValue())))
            .toList();
    return json.encode(
        new ChangeJson(
            change.table().getNameAsString(),
            change.operation(),
            Bytes.toStringBinary(change.row()),
            columns));
  }

  @Override
  public RowChange decode(byte[] payload) throws IOException {
    ChangeJson change = json.decode(payload);
    List<RowChange.Column> columns =
        change.columns().stream()
            .map(column ->
                new RowChange.Column(
                    Bytes.toBytesBinary(column.family()),
                    Bytes.toBytesBinary(column.qualifier()),
                    bytes(column.value()),
                    bytes(column.oldValue())))
            .toList();
    return new RowChange(
        TableName.valueOf(change.table()),
        change.operation(),
        Bytes.toBytesBinary(change.row()),
        columns);
  }

  private static @Nullable String text(byte @Nullable [] bytes) {
    return bytes == null ? null : Bytes.toStringBinary(bytes);
  }

  private static byte @Nullable [] bytes(@Nullable String text) {
    return text == null ? null : Bytes.toBytesBinary(text);
  }
}
