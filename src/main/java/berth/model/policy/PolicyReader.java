package berth.model.policy;

import static berth.model.policy.PolicyShapes.API_VERSION;
import static berth.model.policy.PolicyShapes.KINDS;
import static berth.model.policy.PolicyShapes.POLICY;
import static berth.model.policy.PolicyShapes.REGION;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Position;
import berth.diagnostic.Suggestions;
import berth.model.policy.Policies.Trust;
import berth.yaml.Node;
import berth.yaml.shape.Place;
import berth.yaml.shape.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Checks policy documents and turns them into regions. */
public final class PolicyReader {
  private final Diagnostics diagnostics;
  private final Map<String, Shape> shapes = new HashMap<>();
  private final Map<String, Section> regions = new TreeMap<>();
  private final Map<String, Section> policies = new TreeMap<>();
  private final List<WorkloadKind> kinds = new ArrayList<>();
  private final Map<String, Position> definedKinds = new HashMap<>();
  private Trust trust;

  private PolicyReader(Diagnostics diagnostics) {
    this.diagnostics = diagnostics;
    this.trust = diagnostics.hasErrors() ? Trust.NONE : Trust.WHOLE;
  }

  /** Errors that the diagnostics already hold are taken for files that could not be read. */
  public static Policies read(List<Node> documents, Diagnostics diagnostics) {
    PolicyReader reader = new PolicyReader(diagnostics);
    for (Node document : documents) {
      int errorsBefore = diagnostics.errorCount();
      reader.add(document);
      if (diagnostics.errorCount() > errorsBefore && reader.trust != Trust.NONE) {
        reader.trust = document.get("kind").text().equals(REGION) ? Trust.SOME_REGIONS : Trust.NONE;
      }
    }
    return reader.assemble();
  }

  private void add(Node document) {
    String kind = document.get("kind").text();
    if (!KINDS.contains(kind) || !mayBeOurs(document.get("apiVersion").text())) {
      diagnostics.add(notAPolicy(document, kind));
      return;
    }
    int errorsBefore = diagnostics.errorCount();
    shapes
        .computeIfAbsent(kind, PolicyShapes::document)
        .check(document, Place.document(diagnostics));
    if (diagnostics.errorCount() > errorsBefore) {
      return;
    }
    if (kind.equals(REGION) || kind.equals(POLICY)) {
      Section section = Section.read(document, diagnostics);
      Section other =
          (kind.equals(REGION) ? regions : policies).putIfAbsent(section.name().text(), section);
      if (other != null) {
        diagnostics.add(
            Section.duplicate(kind + " documents", section.name(), other.name().position()));
      }
      return;
    }
    WorkloadKind layout = WorkloadKind.read(document.get("spec"));
    kinds.add(layout);
    for (Node name : document.get("spec", "kinds").items()) {
      Position first =
          definedKinds.putIfAbsent(layout.group() + "/" + name.text(), name.position());
      if (first != null) {
        diagnostics.add(Section.duplicate("kinds of one group", name, first));
      }
    }
  }

  /** Other projects have a kind named Policy too, whose fields are not worth listing as unknown. */
  private static boolean mayBeOurs(String apiVersion) {
    return !apiVersion.contains(".") || apiVersion.startsWith("berth");
  }

  private static Diagnostic notAPolicy(Node document, String kind) {
    Node at = document.get("kind");
    return Diagnostic.of(
        at.isNull() ? Code.MISSING_FIELD : Code.INVALID_VALUE,
        at.position(),
        "this document is not a berth Region, Policy or WorkloadKind",
        Suggestions.likely(kind, KINDS)
            .filter(meant -> !meant.equals(kind))
            .map(meant -> "Did you mean `kind: " + meant + "`?")
            .orElse(
                "Start it with `apiVersion: "
                    + API_VERSION
                    + "` and its `kind`, or move it out of the policies folder."));
  }

  private Policies assemble() {
    List<Region> merged = new ArrayList<>();
    Set<String> used = new HashSet<>();
    for (Section region : regions.values()) {
      Map<String, String> labels = region.document().get("metadata", "labels").textsByKey();
      List<Section> covering = new ArrayList<>();
      for (Section policy : policies.values()) {
        if (policy.regionSelector().selects(labels)) {
          covering.add(policy);
          used.add(policy.title());
        }
      }
      merged.add(RegionMerger.merge(region, covering, diagnostics));
    }
    List<Acceptance> sharedAccept = new ArrayList<>();
    List<Rule> sharedRules = new ArrayList<>();
    List<PrePuller> sharedPrePullers = new ArrayList<>();
    for (Section policy : policies.values()) {
      sharedRules.addAll(policy.rules());
      sharedAccept.addAll(policy.accept());
      policy.prePuller().ifPresent(sharedPrePullers::add);
      if (trust == Trust.WHOLE && !regions.isEmpty() && !used.contains(policy.title())) {
        diagnostics.add(
            Diagnostic.of(
                Code.UNUSED_POLICY,
                policy.spec().positionOf("regionSelector"),
                policy.title() + " covers no region",
                "Compare its `regionSelector` with the regions' `metadata.labels`."));
      }
    }
    return new Policies(merged, kinds, sharedRules, sharedPrePullers, sharedAccept, trust);
  }
}
