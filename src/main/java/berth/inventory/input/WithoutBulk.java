package berth.inventory.input;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Blanks the long lists in each item of a list as kubectl lays out YAML. They are most of the text,
 * and parsing them would be most of the run. Lines keep their numbers.
 */
final class WithoutBulk extends Reader {
  private static final Set<String> BULK =
      Stream.of("images", "containerStatuses", "initContainerStatuses", "managedFields", "volumes")
          .map(key -> "    " + key + ":")
          .collect(Collectors.toSet());

  private final BufferedReader lines;
  private String line = "";
  private int given;
  private boolean inBulk;

  WithoutBulk(BufferedReader lines) {
    this.lines = lines;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    int count = 0;
    while (count < length && (given < line.length() || advance())) {
      int part = Math.min(length - count, line.length() - given);
      line.getChars(given, given + part, buffer, offset + count);
      given += part;
      count += part;
    }
    return count == 0 && length > 0 ? -1 : count;
  }

  private boolean advance() throws IOException {
    String next = lines.readLine();
    if (next == null) {
      return false;
    }
    boolean within =
        inBulk && (next.startsWith("     ") || next.startsWith("    - ") || next.isBlank());
    inBulk = within || BULK.contains(next);
    line = within ? "\n" : next + "\n";
    given = 0;
    return true;
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }
}
