package berth.compile.check;

import berth.compile.check.DeployedObjects.Deployed;
import berth.compile.resolve.RegionPool;
import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.model.scheduling.Nodeset;
import berth.model.scheduling.Placement;
import berth.model.scheduling.RequiredAffinity;
import berth.model.scheduling.Requirement;
import berth.model.scheduling.Term;
import berth.render.Manifest;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Checks that some node that takes a pod can also attach all of its volumes. */
final class VolumeZones {
  private static final String ZONE = "topology.kubernetes.io/zone";

  /** Labels that the clouds' CSI drivers and older clusters set to the node's zone. */
  private static final Set<String> ZONE_ALIASES =
      Set.of(
          "failure-domain.beta.kubernetes.io/zone",
          "topology.ebs.csi.aws.com/zone",
          "topology.gke.io/zone",
          "topology.disk.csi.azure.com/zone");

  /** The nodes that an object confines a volume to. */
  private record Confinement(Manifest object, RequiredAffinity nodes) {}

  private final Judged judged;
  private final DeployedObjects objects;
  private final List<Confinement> confinements = new ArrayList<>();

  private VolumeZones(Judged judged, DeployedObjects objects) {
    this.judged = judged;
    this.objects = objects;
  }

  static void check(Judged judged, JudgedRegion region, Findings findings) {
    if (region.objects().ofKind("", "PersistentVolume").isEmpty()
        && region.objects().ofKind("storage.k8s.io", "StorageClass").isEmpty()) {
      return;
    }
    VolumeZones volumes = new VolumeZones(judged, region.objects());
    for (Node volume : judged.spec().get("volumes").items()) {
      volumes.readNamed(volume.get("persistentVolumeClaim", "claimName").text());
      volumes.readClass(volume.get("ephemeral", "volumeClaimTemplate", "spec"));
    }
    Manifest source = region.sources().get(judged.placed().workload());
    if (source != null && source.is("apps", "StatefulSet")) {
      for (Node claim : source.node().get("spec", "volumeClaimTemplates").items()) {
        volumes.readClass(claim.get("spec"));
      }
    }
    if (!volumes.confinements.isEmpty()) {
      volumes.judge(region.pools(), findings);
    }
  }

  private void readNamed(String name) {
    for (Deployed claim :
        name.isEmpty() ? List.<Deployed>of() : objects.ofKind("", "PersistentVolumeClaim")) {
      if (claim.manifest().name().equals(name) && judged.isIn(claim.namespace(), claim.app())) {
        Node spec = claim.node().get("spec");
        List<Deployed> bound =
            objects.ofKind("", "PersistentVolume").stream()
                .filter(volume -> isBound(volume, claim))
                .toList();
        if (bound.size() == 1) {
          readVolume(bound.get(0).manifest());
        } else if (bound.isEmpty()) {
          readClass(spec);
        }
      }
    }
  }

  private static boolean isBound(Deployed volume, Deployed claim) {
    String wanted = claim.node().get("spec", "volumeName").text();
    Node reserved = volume.node().get("spec", "claimRef");
    return wanted.isEmpty()
        ? reserved.get("name").text().equals(claim.manifest().name())
            && reserved.get("namespace").text().equals(claim.namespace())
        : volume.manifest().name().equals(wanted);
  }

  private void readVolume(Manifest volume) {
    confine(
        volume,
        RequiredAffinity.read(
                volume.node().get("spec", "nodeAffinity", "required", RequiredAffinity.TERMS))
            .terms());
    String zones = volume.node().get("metadata", "labels", ZONE).text();
    if (!zones.isEmpty()) {
      // A regional disk joins its zones with two underscores.
      confine(
          volume,
          List.of(
              new Term(
                  List.of(new Requirement(ZONE, Requirement.IN, List.of(zones.split("__", -1)))),
                  List.of())));
    }
  }

  /** A claim that names no volume gets one where its class allows. */
  private void readClass(Node claim) {
    if (claim.isNull() || !claim.get("volumeName").text().isEmpty()) {
      return;
    }
    Node name = claim.get("storageClassName");
    List<Deployed> classes =
        objects.ofKind("storage.k8s.io", "StorageClass").stream()
            .filter(
                one ->
                    name.isNull()
                        ? one.node()
                            .get(
                                "metadata",
                                "annotations",
                                "storageclass.kubernetes.io/is-default-class")
                            .isTrue()
                        : one.manifest().name().equals(name.text()))
            .toList();
    if (classes.size() == 1) {
      List<Term> terms = new ArrayList<>();
      for (Node topology : classes.get(0).node().get("allowedTopologies").items()) {
        terms.add(
            new Term(
                topology.get("matchLabelExpressions").items().stream()
                    .map(
                        one ->
                            new Requirement(
                                one.get("key").text(), Requirement.IN, one.get("values").texts()))
                    .toList(),
                List.of()));
      }
      confine(classes.get(0).manifest(), terms);
    }
  }

  private void confine(Manifest object, List<Term> terms) {
    Confinement confinement = new Confinement(object, new RequiredAffinity(terms));
    if (!terms.isEmpty()
        && !confinement.nodes().toString().contains("${")
        && !confinements.contains(confinement)) {
      confinements.add(confinement);
    }
  }

  private void judge(List<RegionPool> pools, Findings findings) {
    Set<String> keys = new HashSet<>(Set.of(ZONE));
    for (Confinement one : confinements) {
      keys.addAll(Placement.NONE.with(List.of(one.nodes())).labelKeys());
    }
    List<Nodeset> reachable = judged.reachable(pools, keys);
    if (reachable.stream().anyMatch(nodes -> attaches(nodes, false))) {
      return;
    }
    if (reachable.stream().anyMatch(nodes -> attaches(nodes, true))) {
      confinements.forEach(
          one ->
              findings.noData(
                  "volumes whose labels the pools do not declare", one.object().toString()));
      return;
    }
    Diagnostic error =
        judged.finding(
            Code.UNREACHABLE_VOLUME,
            confinements.get(0).object().node().position(),
            "no node that takes it can attach its volumes, so its pods would stay Pending",
            "Send it to a pool that has such nodes, or move the data.");
    for (Confinement one : confinements) {
      error = error.note(one.object() + " needs " + one.nodes());
    }
    for (int i = 0; i < pools.size(); i++) {
      if (judged.mayRunOn(i)) {
        List<Requirement> labels =
            pools.get(i).open().labels().entrySet().stream()
                .filter(label -> keys.contains(label.getKey()))
                .map(label -> new Requirement(label.getKey(), Requirement.IN, label.getValue()))
                .toList();
        error = error.note("pool " + pools.get(i).name() + " has " + new Term(labels, List.of()));
      }
    }
    findings.disprove(judged, error);
  }

  /** Drivers label nodes by themselves, so a label that a pool does not declare may be there. */
  private boolean attaches(Nodeset nodes, boolean ifUndeclared) {
    return confinements.stream()
        .allMatch(
            one ->
                one.nodes().terms().stream()
                    .anyMatch(
                        term ->
                            (ifUndeclared || term.fields().isEmpty())
                                && term.labels().stream()
                                    .allMatch(label -> meets(nodes, label, ifUndeclared))));
  }

  private static boolean meets(Nodeset nodes, Requirement label, boolean ifUndeclared) {
    boolean byZone = ZONE_ALIASES.contains(label.key()) && nodes.valuesOf(label.key()).isEmpty();
    List<String> values = nodes.valuesOf(byZone ? ZONE : label.key());
    // Azure's driver gives a node outside any zone an empty value, where the zone label has a
    // number.
    return (values.isEmpty() || (byZone && label.values().contains("")))
        ? ifUndeclared
        : label.accepts(values.get(0));
  }
}
