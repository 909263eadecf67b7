package berth.init;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;

/**
 * Blanks each node's status in a list as kubectl lays out YAML. That is most of the text, and
 * parsing it would be most of the run. Lines keep their numbers.
 */
final class WithoutStatus extends Reader {
  private final BufferedReader lines;
  private String line = "";
  private int given;
  private boolean inStatus;

  WithoutStatus(BufferedReader lines) {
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
    boolean within = inStatus && (next.startsWith("   ") || next.isBlank());
    inStatus = within || next.equals("  status:");
    line = within ? "\n" : next + "\n";
    given = 0;
    return true;
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }
}
