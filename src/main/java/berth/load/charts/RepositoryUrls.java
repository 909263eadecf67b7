package berth.load.charts;

import java.util.Locale;
import org.apache.commons.lang3.StringUtils;

/** Compares and prints the addresses of repositories. */
public final class RepositoryUrls {
  private RepositoryUrls() {}

  /** A login must reach neither a lock nor a message. SSH's user name is none. */
  static String withoutLogin(String url) {
    return StringUtils.stripEnd(
        url.startsWith("ssh://")
            ? url.replaceFirst("^(ssh://[^/:@]*):[^/]*@", "$1@")
            : url.replaceFirst("^([\\w+.-]+://)[^/]*@", "$1"),
        "/");
  }

  /** One repository has an HTTPS and an SSH address, each with or without {@code .git}. */
  public static boolean nameOneRepository(String one, String other) {
    return hostAndPath(one).equals(hostAndPath(other));
  }

  private static String hostAndPath(String url) {
    return url.toLowerCase(Locale.ROOT)
        .replaceFirst("^([a-z+]+://)?([^/]*@)?([^/:]*)(:\\d+(?=/))?[:/]*", "$3/")
        .replaceFirst("(\\.git)?/*$", "");
  }

  static boolean isLoopback(String url) {
    return url.matches("[a-z]+://(localhost|127(\\.\\d+){3}|\\[::1])(:\\d+)?(/.*)?");
  }
}
