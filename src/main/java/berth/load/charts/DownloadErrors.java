package berth.load.charts;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reports a failed download. A server's answer is not shown: the host is a pull request's choice.
 */
final class DownloadErrors {
  private static final Pattern KNOWN_CAUSE =
      Pattern.compile(
          String.join(
              "|",
              "\\b[45]\\d\\d (Unauthorized|Forbidden|Not Found|Too Many Requests|[A-Z]\\w+ \\w+)",
              "(?i)connection refused|no such host|network is unreachable|i/o timeout",
              "couldn't connect to server|could not resolve host|certificate|unauthorized|denied",
              "authentication failed|could not read Username|basic credential not found",
              "couldn't find remote ref|not our ref|improper constraint|digest mismatch",
              "could not locate a version matching|no chart (name|version) found|not found"));

  private DownloadErrors() {}

  static Failure of(String what, String said, String remedy, Position at) {
    Diagnostic error =
        Diagnostic.of(Code.DOWNLOAD_FAILED, at, "berth cannot download " + what, remedy);
    Matcher cause = KNOWN_CAUSE.matcher(said);
    return new Failure(cause.find() ? error.note("the cause: " + cause.group()) : error);
  }
}
