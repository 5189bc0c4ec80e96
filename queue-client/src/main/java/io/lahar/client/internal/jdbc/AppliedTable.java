package io.lahar.client.internal.jdbc;

import com.google.common.collect.Lists;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;

/**
 * The database's record of the deliveries that it has applied, and that Lahar may not yet have
 * finished.
 */
final class AppliedTable {
  private static final int IDS_PER_STATEMENT = 500;

  private final Connection database;
  private final long groupId;

  AppliedTable(Connection database, long groupId) {
    this.database = database;
    this.groupId = groupId;
  }

  /**
   * The connection must commit each statement. A user who may not create tables can have it made
   * beforehand.
   */
  static void ensure(Connection database) throws SQLException {
    try (Statement statement = database.createStatement()) {
      if (!exists(statement)) {
        try {
          statement.execute(
              "CREATE TABLE lahar_applied (group_id BIGINT NOT NULL, delivery_id VARCHAR(64) NOT NULL, transaction_id BIGINT NOT NULL, mark VARCHAR(4100) NOT NULL, PRIMARY KEY (group_id, delivery_id))");
        } catch (SQLException e) {
          if (!exists(statement)) {
            throw e;
          }
        }
      }
    }
  }

  /** Returns the mark of each id that it has. */
  Map<String, String> findAmong(List<String> ids) throws SQLException {
    Map<String, String> found = new HashMap<>();
    for (List<String> some : Lists.partition(ids, IDS_PER_STATEMENT)) {
      try (PreparedStatement query = withIds("SELECT delivery_id, mark", some);
          ResultSet rows = query.executeQuery()) {
        while (rows.next()) {
          found.put(rows.getString(1), rows.getString(2));
        }
      }
    }
    return found;
  }

  /** The primary key makes this wait for, and then lose to, anyone who adds one of the same ids. */
  void add(Map<String, String> marksById, long transactionId) throws SQLException {
    try (PreparedStatement insert =
        database.prepareStatement(
            "INSERT INTO lahar_applied (group_id, delivery_id, transaction_id, mark) VALUES (?, ?, ?, ?)")) {
      for (Map.Entry<String, String> row : marksById.entrySet()) {
        insert.setLong(1, groupId);
        insert.setString(2, row.getKey());
        insert.setLong(3, transactionId);
        insert.setString(4, row.getValue());
        insert.addBatch();
      }
      insert.executeBatch();
    }
  }

  void remove(List<String> ids) throws SQLException {
    for (List<String> some : Lists.partition(ids, IDS_PER_STATEMENT)) {
      try (PreparedStatement delete = withIds("DELETE", some)) {
        delete.executeUpdate();
      }
    }
  }

  /** Removes the ids of the chosen Lahar transactions. */
  void removeOf(LongPredicate chosen) throws SQLException {
    try (PreparedStatement query =
            database.prepareStatement(
                "SELECT DISTINCT transaction_id FROM lahar_applied WHERE group_id = ?");
        PreparedStatement delete =
            database.prepareStatement(
                "DELETE FROM lahar_applied WHERE group_id = ? AND transaction_id = ?")) {
      query.setLong(1, groupId);
      try (ResultSet rows = query.executeQuery()) {
        while (rows.next()) {
          if (chosen.test(rows.getLong(1))) {
            delete.setLong(1, groupId);
            delete.setLong(2, rows.getLong(1));
            delete.addBatch();
          }
        }
      }
      delete.executeBatch();
    }
  }

  private PreparedStatement withIds(String verb, List<String> ids) throws SQLException {
    PreparedStatement statement =
        database.prepareStatement(
            verb
                + " FROM lahar_applied WHERE group_id = ? AND delivery_id IN ("
                + String.join(", ", Collections.nCopies(ids.size(), "?"))
                + ")");
    statement.setLong(1, groupId);
    for (int i = 0; i < ids.size(); i++) {
      statement.setString(i + 2, ids.get(i));
    }
    return statement;
  }

  private static boolean exists(Statement statement) {
    try {
      return statement.execute("SELECT 1 FROM lahar_applied WHERE 1 = 0");
    } catch (SQLException _) {
      return false;
    }
  }
}
