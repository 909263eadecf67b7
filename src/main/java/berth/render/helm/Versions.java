package berth.render.helm;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.yaml.Node;
import berth.yaml.Nodes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/**
 * Picks a version by a range. Helm does the comparing, so that a range means what it does there.
 */
public final class Versions {
  private static final String TEMPLATE =
      """
      {{- $best := "" }}
      {{- range .Values.versions }}
      {{- if and (semverCompare $.Values.range .)
                 (or (not $best) (gt ((semver .).Compare (semver (default . $best))) 0)) }}
      {{- $best = . }}
      {{- end }}
      {{- end }}
      kind: Choice
      version: {{ quote $best }}
      """;
  private static final String WORD = "(0|[1-9]\\d*|\\d*[A-Za-z-][\\dA-Za-z-]*)";
  private static final String SUFFIX =
      "(-" + WORD + "(\\." + WORD + ")*)?(\\+[\\dA-Za-z-]+(\\.[\\dA-Za-z-]+)*)?";

  /** What Helm can compare. Anything else would fail the template. */
  private static final String SEMANTIC = "v?\\d{1,18}(\\.\\d{1,18}){1,2}" + SUFFIX;

  private Versions() {}

  public static boolean isExact(String version) {
    return version.matches("v?\\d+\\.\\d+\\.\\d+([-+][\\w.+-]+)?");
  }

  /** Whether it is a registry's name for a chart, such as {@code latest}, and tells no version. */
  public static boolean isTagOrDigest(String version) {
    return version.matches("sha256:\\w+|\\w[\\w.+-]*")
        && !version.matches("v?(\\d+|[xX])(\\.(\\d+|[xX])){0,2}([-+].*)?");
  }

  /**
   * The highest that the range allows. An empty range takes a pre-release only as a last resort.
   */
  public static Optional<String> best(String range, List<String> versions, Helm helm, Position at) {
    Optional<String> same =
        versions.stream()
            .filter(
                one -> StringUtils.stripStart(one, "v").equals(StringUtils.stripStart(range, "v")))
            .findFirst();
    if (same.isPresent() || versions.isEmpty() || (range.isEmpty() && versions.size() == 1)) {
      return same.or(() -> versions.stream().findFirst());
    }
    if (range.isEmpty()) {
      return best("*", versions, helm, at).or(() -> best(">=0.0.0-0", versions, helm, at));
    }
    Chart chooser = Chart.ofTemplate(TEMPLATE);
    Node values =
        Nodes.of(
            Map.of(
                "range",
                range,
                "versions",
                versions.stream().filter(one -> one.matches(SEMANTIC)).toList()),
            at);
    Installation plain =
        new Installation(
            "choice", "default", "1.34", List.of(), false, false, Installation.PostRenderers.NONE);
    try {
      return helm
          .render(
              chooser, plain, new ValueLayers(List.of(), values, List.of()), Helm.Mode.PLAIN, at)
          .objects()
          .values()
          .stream()
          .map(choice -> choice.node().get("version").text())
          .filter(version -> !version.isEmpty())
          .findFirst();
    } catch (Failure failure) {
      if (failure.is(Code.HELM_FAILED)) {
        throw new Failure(
            Code.MISSING_CHART,
            at,
            "`" + range + "` is neither a version nor a range of versions",
            "Write it as `1.2.3`, `1.x` or `>=1.2 <2`.");
      }
      throw failure;
    }
  }
}
