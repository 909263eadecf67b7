package berth.compile.check;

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
  private final JudgedRegion region;
  private final List<Confinement> confinements = new ArrayList<>();

  VolumeZones(Judged judged, JudgedRegion region) {
    this.judged = judged;
    this.region = region;
    for (Volume volume : Volume.of(judged, region)) {
      volume.object().filter(one -> one.is("", "PersistentVolume")).ifPresent(this::readVolume);
      volume.object().filter(one -> one.kind().equals("StorageClass")).ifPresent(this::readClass);
    }
  }

  /** Whether any volume is only for some nodes. */
  boolean confines() {
    return !confinements.isEmpty();
  }

  /** The labels by which the volumes tell nodes apart. */
  Set<String> labelKeys() {
    Set<String> keys = new HashSet<>(Set.of(ZONE));
    for (Confinement one : confinements) {
      keys.addAll(Placement.NONE.with(List.of(one.nodes())).labelKeys());
    }
    return keys;
  }

  boolean mayAttach(Nodeset nodes) {
    return attaches(nodes, true);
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

  private void readClass(Manifest storageClass) {
    List<Term> terms = new ArrayList<>();
    for (Node topology : storageClass.node().get("allowedTopologies").items()) {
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
    confine(storageClass, terms);
  }

  private void confine(Manifest object, List<Term> terms) {
    Confinement confinement = new Confinement(object, new RequiredAffinity(terms));
    if (!terms.isEmpty()
        && !confinement.nodes().toString().contains("${")
        && !confinements.contains(confinement)) {
      confinements.add(confinement);
    }
  }

  void check(Findings findings) {
    if (!confines()) {
      return;
    }
    List<RegionPool> pools = region.pools();
    Set<String> keys = labelKeys();
    List<Nodeset> reachable = judged.reachable(pools, keys);
    if (reachable.stream().anyMatch(nodes -> attaches(nodes, false))) {
      return;
    }
    if (reachable.stream().anyMatch(this::mayAttach)) {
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
    findings.disprove(judged, RoomyPools.noted(error, judged, region));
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
