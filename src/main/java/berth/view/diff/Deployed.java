package berth.view.diff;

import berth.compile.PlacedRelease;
import berth.compile.Plan.AppPlan;
import berth.compile.Plan.RegionPlan;
import berth.compile.check.Judged;
import berth.compile.patch.Edits;
import berth.compile.patch.PatchSet;
import berth.compile.platform.Restart;
import berth.compile.resolve.Placed;
import berth.model.scheduling.Verdict;
import berth.model.workload.WorkloadId;
import berth.render.Manifest;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A workload as one revision deploys it.
 *
 * @param object the manifest that it comes from: its own, or its Helm release
 */
record Deployed(
    RegionPlan region, AppPlan app, String label, Judged judged, Optional<Manifest> object) {

  /** An app's workloads, each under a key that is the same in every revision. */
  static Map<List<Object>, Deployed> allOf(RegionPlan region, AppPlan app) {
    Map<List<Object>, Deployed> all = new LinkedHashMap<>();
    List<String> labels = app.labels();
    for (int i = 0; i < labels.size(); i++) {
      Judged judged = app.workloads().get(i);
      Manifest object = app.objects().get(judged.placed().workload());
      Deployed one = new Deployed(region, app, labels.get(i), judged, Optional.ofNullable(object));
      // Kinds of two groups, or two templates of one object, can have the same name.
      int twin = 0;
      while (all.putIfAbsent(List.of(one.id(), twin), one) != null) {
        twin++;
      }
    }
    return all;
  }

  Placed placed() {
    return judged.placed();
  }

  WorkloadId id() {
    return placed().workload().id();
  }

  /** The pools that admit it; empty where that is not checked. */
  Optional<List<String>> pools() {
    List<String> names = new ArrayList<>();
    for (int i = 0; i < judged.verdicts().size(); i++) {
      Verdict.Fit fit = judged.verdicts().get(i).fit();
      if (judged.mayRunOn(i)) {
        String name = region.gating().pools().get(i).name();
        names.add(fit == Verdict.Fit.ADMITS ? name : name + " (" + fit.id() + ")");
      }
    }
    return judged.verdicts().isEmpty() ? Optional.empty() : Optional.of(names);
  }

  List<String> poolsWhere(Predicate<Verdict> wanted) {
    List<String> names = new ArrayList<>();
    for (int i = 0; i < judged.verdicts().size(); i++) {
      if (wanted.test(judged.verdicts().get(i))) {
        names.add(region.gating().pools().get(i).name());
      }
    }
    return names;
  }

  /** Whether berth has only the object of its release, and not its own. */
  boolean isInRelease() {
    return app.loaded().releases().stream()
        .anyMatch(release -> object.equals(Optional.of(release.manifest())));
  }

  private Optional<PlacedRelease> rendered() {
    return object.flatMap(
        own ->
            app.rendered().stream()
                .filter(release -> release.objects().containsKey(own))
                .findFirst());
  }

  /** Its object as the base has it. */
  Node inBase() {
    return object.map(Manifest::node).orElseGet(this::nothing);
  }

  /** Its object as the overlay builds it. */
  Node built() {
    return rendered()
        .map(release -> release.objects().get(object.orElseThrow()))
        .or(() -> object.map(app.patches()::built))
        .orElseGet(this::nothing);
  }

  /** The part of its object whose change makes new pods; missing where that is not known. */
  Node template(Node of) {
    if (isInRelease() || !id().part().isEmpty()) {
      return nothing();
    }
    return switch (id().kind()) {
      case "Pod" -> of.get("spec");
      case "CronJob" -> of.get("spec", "jobTemplate");
      default -> of.get("spec", "template");
    };
  }

  /** What the overlay gives it to read at start, in a way that restarts it. */
  List<Object> configuration() {
    List<Object> all = new ArrayList<>();
    edits().map(edits -> edits.readAtStart().get(id().name())).map(Node::value).ifPresent(all::add);
    Node template = template(built());
    all.add(template.get("metadata", "annotations", Restart.KEY).text());
    for (Node volume : template.get("spec", "volumes").items()) {
      for (Edits.ConfigMap generated : app.configMaps()) {
        if (generated.name().equals(volume.get("configMap", "name").text())
            && generated.namespace().equals(inBase().get("metadata", "namespace").text())) {
          all.add(generated);
        }
      }
    }
    return all;
  }

  private Optional<PatchSet.ObjectPatch> edits() {
    return rendered()
        .map(placed -> placed.release().manifest())
        .or(() -> object)
        .flatMap(app.patches()::patchOf);
  }

  private Node nothing() {
    return new Node.Missing(placed().workload().position());
  }
}
