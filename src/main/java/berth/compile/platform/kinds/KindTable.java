package berth.compile.platform.kinds;

import berth.compile.platform.Resources;
import berth.diagnostic.Source;
import berth.model.policy.WorkloadKind;
import berth.render.Manifest;
import berth.yaml.YamlReader;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The kinds that run pods: those of kinds.yaml, and the project's own, which come before them. */
public final class KindTable {
  private static final List<WorkloadKind> BUILT_IN = readBuiltIn();

  private final Map<String, WorkloadKind> byGroupAndKind = new HashMap<>();
  private final Set<String> kinds = new HashSet<>();

  public KindTable(List<WorkloadKind> ofProject) {
    BUILT_IN.forEach(this::add);
    ofProject.forEach(this::add);
  }

  private static List<WorkloadKind> readBuiltIn() {
    Source table = Source.file("kinds.yaml", Resources.text(KindTable.class, "kinds.yaml"));
    return YamlReader.document(table).items().stream().map(WorkloadKind::read).toList();
  }

  private void add(WorkloadKind layout) {
    for (String kind : layout.kinds()) {
      byGroupAndKind.put(layout.group() + "/" + kind, layout);
      kinds.add(kind);
    }
  }

  static boolean isBuiltIn(WorkloadKind layout) {
    return layout.position().source().equals(BUILT_IN.get(0).position().source());
  }

  Optional<WorkloadKind> layoutOf(Manifest manifest) {
    return Optional.ofNullable(byGroupAndKind.get(manifest.group() + "/" + manifest.kind()));
  }

  /** Their names, without the groups. */
  public Set<String> kinds() {
    return kinds;
  }
}
