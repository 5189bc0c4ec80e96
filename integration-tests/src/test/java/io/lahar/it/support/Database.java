package io.lahar.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;
import org.apache.commons.io.FileUtils;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.rules.ExternalResource;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * A PostgreSQL server of its own, on loopback. Where Debian's package is not installed, it is H2 in
 * memory.
 */
public final class Database extends ExternalResource {
  private static final Path VERSIONS = Path.of("/usr/lib/postgresql");

  private DataSource source;
  private Path programs;
  private Path folder;

  public DataSource source() {
    return source;
  }

  public void execute(String sql) throws SQLException {
    try (Connection database = source.getConnection();
        Statement statement = database.createStatement()) {
      statement.execute(sql);
    }
  }

  public List<String> column(String query) throws SQLException {
    try (Connection database = source.getConnection();
        Statement statement = database.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      List<String> values = new ArrayList<>();
      while (rows.next()) {
        values.add(rows.getString(1));
      }
      return values;
    }
  }

  @Override
  protected void before() throws Exception {
    boolean wanted =
        !"h2".equals(System.getProperty("lahar.database")) && Files.isDirectory(VERSIONS);
    programs =
        (wanted ? MoreFiles.listFiles(VERSIONS) : List.<Path>of())
            .stream()
                .map(version -> version.resolve("bin"))
                .filter(bin -> Files.exists(bin.resolve("initdb")))
                .findAny()
                .orElse(null);
    if (programs == null) {
      assertThat(System.getProperty("lahar.database"))
          .as("the database that is asked for, with no PostgreSQL installed")
          .isNotEqualTo("postgresql");
      JdbcDataSource h2 = new JdbcDataSource();
      h2.setURL("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1;MODE=PostgreSQL");
      source = h2;
    } else {
      source = startPostgres();
    }
  }

  @Override
  protected void after() {
    if (folder != null) {
      try {
        run("pg_ctl", "stop", "--mode=immediate", "--pgdata=" + folder);
        FileUtils.deleteDirectory(folder.toFile());
      } catch (IOException | InterruptedException e) {
        throw new IllegalStateException("PostgreSQL did not stop.", e);
      }
    }
  }

  private DataSource startPostgres() throws IOException, InterruptedException {
    folder = Files.createTempDirectory("lahar-postgres-");
    if (isRoot()) {
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("postgres"));
    }
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    run(
        "initdb",
        "--no-sync",
        "--auth=trust",
        "--username=lahar",
        "--locale=C",
        "--pgdata=" + folder);
    run(
        "pg_ctl",
        "start",
        "--pgdata=" + folder,
        "--log=" + folder.resolve("log"),
        "--options=-h 127.0.0.1 -k '' -F -p " + port);
    PGSimpleDataSource postgres = new PGSimpleDataSource();
    postgres.setURL("jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=lahar");
    return postgres;
  }

  // PostgreSQL refuses to run as root, and its package makes a user for it.
  private void run(String program, String... arguments) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(isRoot() ? List.of("runuser", "--user=postgres", "--") : List.of());
    command.add(programs.resolve(program).toString());
    command.addAll(List.of(arguments));
    try (Child child = new Child(new ProcessBuilder(command).directory(folder.toFile()))) {
      child.assertSucceeds();
    }
  }

  private static boolean isRoot() {
    return System.getProperty("user.name").equals("root");
  }
}
