package io.lahar.cli.advice;

import io.lahar.cli.advice.Recommendation.Model;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes the commands for a group of a queue, safe to paste into a shell. */
record Commands(String queue) {
  private static final Pattern BARE_WORD = Pattern.compile("[A-Za-z0-9_.,:/@+-]+");
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  String create(Model model, List<String> keys, String options, int partitions) {
    return "lahar group create "
        + quote(queue)
        + " GROUP"
        + (model == Model.SPREAD ? "" : " --routing " + model.label())
        + keys.stream().map(Commands::keyOption).collect(Collectors.joining())
        + options
        + " --partitions "
        + partitions;
  }

  String isolate(KeyValue tenant) {
    return isolate(tenant, "");
  }

  String isolate(KeyValue tenant, String secondKey, int partitions) {
    return isolate(tenant, keyOption(secondKey) + " --partitions " + partitions);
  }

  private String isolate(KeyValue tenant, String options) {
    String name = tenant.canBeTyped() ? tenant.text() : "TENANT";
    return "lahar group isolate "
        + quote(queue)
        + " GROUP"
        + (name.startsWith("-") ? options + " -- " + quote(name) : " " + quote(name) + options);
  }

  private static String keyOption(String key) {
    return (key.startsWith("-") ? " --key=" : " --key ") + quote(key);
  }

  private static String quote(String word) {
    if (BARE_WORD.matcher(word).matches()) {
      return word;
    }
    if (!CONTROL.matcher(word).find()) {
      return "'" + word.replace("'", "'\\''") + "'";
    }
    // Only this form can name a control character without holding one.
    return "$'"
        + CONTROL
            .matcher(word.replace("\\", "\\\\").replace("'", "\\'"))
            .replaceAll(control -> octalUtf8(control.group().charAt(0)))
        + "'";
  }

  private static String octalUtf8(char control) {
    return String.format(Locale.ROOT, "%s\\\\%03o", control < 0x80 ? "" : "\\\\302", (int) control);
  }
}
