package io.lahar.examples.accesslog;

import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import com.google.common.net.InetAddresses;
import com.google.common.net.InternetDomainName;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads lines in Apache's common and combined formats. */
final class AccessLogFormat {
  /** A page becomes a row key, which HBase keeps under 32 KiB. Apache allows a quarter of this. */
  private static final int MAX_PAGE_BYTES = 32_000;

  // What decoding leaves for a byte that is not UTF-8.
  private static final CharMatcher STRAY = CharMatcher.is('\uFFFD');

  private static final String GAP = "[\\s\\uFFFD]";

  // Address, identity and user, [time], "request". What follows may be cut off.
  private static final Pattern LINE =
      Pattern.compile(
          GAP
              + "*+(?<address>\\S++)\\s(?>.*?\\]"
              + GAP
              + "++\")(?<request>(?:[^\"\\\\]|\\\\.)*+)\"(?:$|"
              + GAP
              + ")",
          Pattern.DOTALL);
  private static final Pattern METHOD = Pattern.compile("[\\w!#$%&'*+.^`|~\\uFFFD-]++ ++");
  private static final Pattern PROTOCOL = Pattern.compile("[A-Za-z]+/\\d[\\d.]*");

  private AccessLogFormat() {}

  /** Returns nothing unless the line has a whole address and a whole request. */
  static Optional<Hit> parse(String line) {
    Matcher fields = LINE.matcher(line);
    if (!fields.lookingAt()) {
      return Optional.empty();
    }
    String address = STRAY.removeFrom(fields.group("address"));
    return pageOf(fields.group("request"))
        .filter(page -> isAddress(address) && Utf8.encodedLength(page) <= MAX_PAGE_BYTES)
        .map(page -> new Hit(address, page));
  }

  // HTTP/0.9 names no protocol, and some clients leave spaces in the path.
  private static Optional<String> pageOf(String request) {
    Matcher method = METHOD.matcher(request);
    if (!method.lookingAt()) {
      return Optional.empty();
    }
    String target = request.substring(method.end()).stripTrailing();
    int lastWord = target.lastIndexOf(' ') + 1;
    if (PROTOCOL.matcher(STRAY.removeFrom(target.substring(lastWord))).matches()) {
      target = target.substring(0, lastWord).stripTrailing();
    }
    int query = target.indexOf('?');
    return Optional.of(query < 0 ? target : target.substring(0, query))
        .filter(page -> !page.isEmpty());
  }

  private static boolean isAddress(String text) {
    // A zone, as in fe80::1%eth0, names an interface of the server and not of this machine.
    int zone = text.indexOf('%');
    return InetAddresses.isInetAddress(zone < 0 ? text : text.substring(0, zone))
        || InternetDomainName.isValid(text);
  }
}
