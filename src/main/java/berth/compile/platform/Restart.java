package berth.compile.platform;

import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32;

/** Restarts programs that read their configuration only when they start. */
public final class Restart {
  /** A pod label or annotation whose value changes with the configuration. */
  public static final String KEY = "berth/checksum";

  private Restart() {}

  /** Starts with a letter, so that no template can take it for a number. */
  public static String checksum(String configuration) {
    CRC32 sum = new CRC32();
    sum.update(configuration.getBytes(StandardCharsets.UTF_8));
    return "c" + Long.toHexString(sum.getValue());
  }
}
