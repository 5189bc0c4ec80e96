package io.lahar.examples.accesslog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.List;
import java.util.Random;

/** Makes up a log, the same every time, with addresses that are reserved for documentation. */
public final class SampleLog {
  private static final int LINES = 20_000;
  private static final List<String> NETWORKS = List.of("192.0.2.", "198.51.100.", "203.0.113.");
  private static final List<String> PAGES =
      List.of(
          "/",
          "/favicon.ico",
          "/style.css",
          "/docs",
          "/pricing",
          "/blog",
          "/search?q=tephra",
          "/about");

  private SampleLog() {}

  public static InputStream open() {
    Random random = new Random(1);
    StringBuilder log = new StringBuilder();
    for (int line = 0; line < LINES; line++) {
      String address = NETWORKS.get(random.nextInt(NETWORKS.size())) + (1 + random.nextInt(254));
      String page = PAGES.get(random.nextInt(1 + random.nextInt(PAGES.size())));
      String target = page.equals("/blog") ? "/blog/" + random.nextInt(200) : page;
      log.append(address)
          .append(" - - [01/Jan/2027:00:00:00 +0000] \"GET ")
          .append(target)
          .append(" HTTP/1.1\" 200 512\n");
    }
    return new ByteArrayInputStream(log.toString().getBytes(UTF_8));
  }
}
