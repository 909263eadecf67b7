package berth.verify;

import berth.compile.patch.Operation;
import berth.compile.patch.Patch;
import berth.compile.patch.PlacementPatch;
import berth.compile.patch.ReleaseEdits;
import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.load.Release;
import berth.model.scheduling.SourcedSetting;
import berth.render.Manifest;
import berth.render.helm.RenderedChart;
import berth.render.kustomize.Targets;
import berth.yaml.Differences;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.YamlWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Makes the Flux post-renderer that gives pods what no value of their chart can. */
final class PostRenderer {
  private PostRenderer() {}

  /** A kustomization with one JSON patch for each object, which tests what it overwrites. */
  static Map<String, Object> of(
      List<PodTarget> unplaced, RenderedChart render, ReleaseEdits edits) {
    Map<Manifest, List<PodTarget>> byObject = new LinkedHashMap<>();
    unplaced.forEach(
        pod -> byObject.computeIfAbsent(pod.site().manifest(), k -> new ArrayList<>()).add(pod));
    List<Object> patches = new ArrayList<>();
    byObject.forEach(
        (object, pods) -> {
          Node now = render.node(pods.get(0).key());
          Patch patch = edits.pods().of(object).patch();
          boolean untouched =
              patch.operations().stream()
                      .allMatch(
                          one ->
                              Differences.between(object.node().at(one.path()), now.at(one.path()))
                                  .isEmpty())
                  && pods.stream().allMatch(pod -> pod.in(render).equals(pod.before()));
          if (!untouched) {
            patch = new Patch(now);
            for (PodTarget pod : pods) {
              PlacementPatch.write(
                  patch, pod.site().fields(), SourcedSetting.settings(pod.lacking(render)));
            }
          }
          Map<String, Object> target = Targets.of(List.of(object));
          target.computeIfPresent(
              "name", (key, name) -> pattern(name.toString(), now, render, edits.release()));
          // A release's namespace may be given only at the sync, so it is named only where it must
          // be.
          if (namesakes(now, render) == 1) {
            target.remove("namespace");
          }
          patches.add(
              Nodes.map(
                  "target",
                  target,
                  "patch",
                  YamlWriter.write(patch.operations().stream().map(Operation::toValue).toList())));
        });
    return Nodes.map("patches", patches);
  }

  private static long namesakes(Node object, RenderedChart render) {
    return render.objects().values().stream()
        .filter(other -> other.node().get("kind").text().equals(object.get("kind").text()))
        .filter(other -> other.name().equals(object.get("metadata", "name").text()))
        .count();
  }

  /** Fits the name whatever its changing parts become, and no other object's. */
  private static String pattern(String quoted, Node object, RenderedChart render, Release release) {
    String name = object.get("metadata", "name").text();
    String byWords = quoted.replace("\\*", "[^-]*");
    String pattern = name.matches(byWords) ? byWords : quoted.replace("\\*", ".*");
    String kind = object.get("kind").text();
    for (String key : render.objects().keySet()) {
      String other = render.node(key).get("metadata", "name").text();
      if (render.node(key).get("kind").text().equals(kind)
          && !other.equals(name)
          && other.matches(pattern)) {
        throw new Failure(
            Code.CANNOT_PLACE,
            release.manifest().node().position(),
            "berth cannot place %s/%s of %s: its name changes, so a post-renderer would reach %s/%s too"
                .formatted(kind, quoted.replace("\\", ""), release.manifest(), kind, other),
            "Exclude the workload, or give it a fixed name in the chart.");
      }
    }
    return pattern;
  }
}
