package berth.init;

import berth.diagnostic.Diagnostic;
import berth.diagnostic.Words;
import berth.view.Report;
import berth.view.Style;
import berth.yaml.Nodes;
import java.util.List;
import java.util.Map;

/** What {@code init} wrote, and what to do next. */
public final class Started implements Report {
  private static final int MOST_NAMES = 8;

  private final List<RegionDraft> regions;
  private final List<String> files;
  private final List<Diagnostic> diagnostics;

  /** The first files are the regions', in their order. */
  Started(List<RegionDraft> regions, List<String> files, List<Diagnostic> diagnostics) {
    this.regions = regions;
    this.files = files;
    this.diagnostics = diagnostics;
  }

  public List<Diagnostic> diagnostics() {
    return diagnostics;
  }

  @Override
  public String text(Style style) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < files.size(); i++) {
      text.append("Wrote ").append(style.bold(Words.printable(files.get(i))));
      text.append(i < regions.size() ? ":\n" + contents(regions.get(i)) : ", for editors.\n");
    }
    return text.append("Next: ").append(nextStep()).append('\n').toString();
  }

  private static String contents(RegionDraft region) {
    return line("app", region.apps().stream().map(AppDraft::name).toList())
        + line("pool", region.pools().stream().map(PoolDraft::name).toList())
        + line("rule", region.rules().stream().map(RuleDraft::name).toList());
  }

  private static String line(String noun, List<String> names) {
    String listed = names.isEmpty() ? "" : ": " + Words.printable(Words.some(names, MOST_NAMES));
    return "  " + Words.count(names.size(), noun) + listed + "\n";
  }

  private String nextStep() {
    if (regions.get(0).apps().isEmpty()) {
      return "list your bases under `apps`, each a folder with a kustomization below the project"
          + " root. Then run `berth compile`.";
    }
    return diagnostics.stream().anyMatch(Diagnostic::isError)
        ? "mend the errors above, in the policy or its bases. Then run `berth compile`."
        : "see where each workload runs with `berth explain`, and write the overlays with `berth"
            + " compile`.";
  }

  @Override
  public Map<String, Object> json() {
    return Nodes.map(
        "written",
        files,
        "regions",
        regions.stream()
            .map(
                region ->
                    Nodes.map(
                        "name", region.name(),
                        "apps", region.apps().stream().map(AppDraft::name).toList(),
                        "pools", region.pools().stream().map(PoolDraft::name).toList(),
                        "rules", region.rules().stream().map(RuleDraft::name).toList()))
            .toList());
  }
}
