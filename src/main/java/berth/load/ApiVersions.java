package berth.load;

import berth.diagnostic.Source;
import berth.render.helm.Chart;
import berth.yaml.Node;
import berth.yaml.YamlReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** What a region's charts are told that the cluster serves, besides Helm's built-in list. */
final class ApiVersions {
  private static final Pattern GROUP = Pattern.compile("(?m)^ {2,4}group: \"?([\\w.-]+)");

  /** Helm's list has no kinds, and a cluster's has. These are the ones that charts ask for. */
  private static final List<String> BUILT_IN_KINDS =
      List.of(
          "apps/v1/DaemonSet",
          "apps/v1/Deployment",
          "apps/v1/StatefulSet",
          "autoscaling/v2/HorizontalPodAutoscaler",
          "batch/v1/CronJob",
          "batch/v1/Job",
          "networking.k8s.io/v1/Ingress",
          "networking.k8s.io/v1/IngressClass",
          "networking.k8s.io/v1/NetworkPolicy",
          "policy/v1/PodDisruptionBudget",
          "scheduling.k8s.io/v1/PriorityClass",
          "storage.k8s.io/v1/CSIDriver",
          "v1/ConfigMap",
          "v1/Pod",
          "v1/Secret",
          "v1/Service",
          "v1/ServiceAccount");

  private final Set<String> known = new TreeSet<>(BUILT_IN_KINDS);
  private final Set<String> declared;

  /** The text of definitions, by group. It is parsed only if some chart mentions that group. */
  private final Map<String, List<String>> unparsed = new TreeMap<>();

  ApiVersions(List<String> declared, List<Node> definitions) {
    this.declared = new TreeSet<>(declared);
    definitions.forEach(this::add);
  }

  private void add(Node definition) {
    Node spec = definition.get("spec");
    for (Node version : spec.get("versions").items()) {
      String served = spec.get("group").text() + "/" + version.get("name").text();
      if (version.get("served").flag().orElse(true) && served.matches("[\\w.-]+/\\w+")) {
        known.add(served);
        known.add(served + "/" + spec.get("names", "kind").text().replaceAll("\\W", ""));
      }
    }
  }

  /** Those that Helm installs from {@code crds} folders. */
  void addFrom(Chart chart) {
    chart
        .family()
        .forEach(
            one ->
                one.paths().stream()
                    .filter(path -> path.matches("crds/.*\\.(ya?ml|json)"))
                    .forEach(path -> addText(one.text(path).orElseThrow())));
  }

  void addText(String definitions) {
    GROUP
        .matcher(definitions)
        .results()
        .map(found -> found.group(1))
        .distinct()
        .forEach(group -> unparsed.computeIfAbsent(group, k -> new ArrayList<>()).add(definitions));
  }

  /** Only what the chart could ask for, so that an unrelated definition causes no new render. */
  List<String> askedBy(Chart chart) {
    if (!chart.mentions("APIVersions")) {
      return List.of();
    }
    unparsed.forEach(
        (group, texts) -> {
          if (chart.mentions(group)) {
            texts.forEach(
                text -> YamlReader.asHelmReads(Source.derivedFrom(group, text)).forEach(this::add));
            texts.clear();
          }
        });
    Set<String> asked = new TreeSet<>(declared);
    // A chart may put the name together, so its group is all that is sure to be in the text.
    known.stream()
        .filter(api -> chart.mentions(api.substring(0, api.indexOf('/'))))
        .forEach(asked::add);
    return List.copyOf(asked);
  }
}
