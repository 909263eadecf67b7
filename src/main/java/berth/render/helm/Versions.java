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
  private static final String SEMANTIC = "v?\\d+\\.\\d+(\\.\\d+)?(-[\\w.-]+)?(\\+[\\w.-]+)?";

  private Versions() {}

  /** The highest that the range allows. An empty range allows all. */
  public static Optional<String> best(String range, List<String> versions, Helm helm, Position at) {
    Optional<String> same =
        versions.stream()
            .filter(
                one -> StringUtils.stripStart(one, "v").equals(StringUtils.stripStart(range, "v")))
            .findFirst();
    if (same.isPresent() || versions.isEmpty() || (range.isEmpty() && versions.size() == 1)) {
      return same.or(() -> versions.stream().findFirst());
    }
    Chart chooser = Chart.ofTemplate(TEMPLATE);
    Node values =
        Nodes.of(
            Map.of(
                "range",
                range.isEmpty() ? ">=0.0.0-0" : range,
                "versions",
                versions.stream().filter(one -> one.matches(SEMANTIC)).toList()),
            at);
    Installation plain =
        new Installation(
            "choice", "default", "1.34", List.of(), false, Installation.PostRenderers.NONE);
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
