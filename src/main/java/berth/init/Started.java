package berth.init;

import berth.diagnostic.Diagnostic;
import berth.diagnostic.Words;
import berth.inventory.found.FoundPool;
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
  private final Skipped skipped;
  private final List<Diagnostic> diagnostics;

  /** The first files are the regions', in their order. */
  Started(
      List<RegionDraft> regions,
      List<String> files,
      Skipped skipped,
      List<Diagnostic> diagnostics) {
    this.regions = regions;
    this.files = files;
    this.skipped = skipped;
    this.diagnostics = diagnostics;
  }

  public List<Diagnostic> diagnostics() {
    return diagnostics;
  }

  @Override
  public String text(Style style) {
    StringBuilder text = new StringBuilder(skipped.text());
    for (int i = 0; i < files.size(); i++) {
      text.append("Wrote ").append(style.bold(Words.printable(files.get(i))));
      text.append(i < regions.size() ? ":\n" + contents(regions.get(i)) : ", for editors.\n");
    }
    regions.get(0).entry().ifPresent(entry -> text.append(remarks(entry)));
    return text.append("Next: ").append(nextStep()).append('\n').toString();
  }

  private static String contents(RegionDraft region) {
    String entry = region.entry().map(one -> line("entry", List.of(one.path()))).orElse("");
    List<String> apps = region.apps().stream().map(AppDraft::name).toList();
    return entry
        + (apps.isEmpty() && !entry.isEmpty() ? "" : line("app", apps))
        + line("pool", region.pools().all().stream().map(FoundPool::name).toList())
        + line("rule", region.rules().stream().map(RuleDraft::name).toList());
  }

  private static String remarks(EntryDraft entry) {
    StringBuilder text = new StringBuilder();
    for (String url : entry.repositories().keySet()) {
      text.append(
          "Took "
              + Words.printable(url)
              + " for this checkout, which has its paths. If it is another repository, remove it"
              + " from `repositories`.\n");
    }
    if (entry.listsClusters()) {
      text.append(
          "ApplicationSets here have cluster generators. `spec.cluster` tells them this cluster's"
              + " name, labels and annotations: copy those from its Secret in Argo CD.\n");
    }
    return text.toString();
  }

  private static String line(String noun, List<String> names) {
    String listed = names.isEmpty() ? "" : ": " + Words.printable(Words.some(names, MOST_NAMES));
    return "  " + Words.count(names.size(), noun) + listed + "\n";
  }

  private String nextStep() {
    boolean failed = diagnostics.stream().anyMatch(Diagnostic::isError);
    if (regions.get(0).entry().isPresent()) {
      return failed
          ? "mend the errors above, in the policy or the repository. Then run `berth check`."
          : "run `berth check`.";
    }
    if (regions.get(0).apps().isEmpty()) {
      return "list your bases under `apps`, each a folder with a kustomization below the project"
          + " root. Then run `berth compile`.";
    }
    return failed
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
        regions.stream().map(Started::valueOf).toList(),
        "skipped",
        skipped.byFolder());
  }

  private static Map<String, Object> valueOf(RegionDraft region) {
    Map<String, Object> value =
        Nodes.map(
            "name", region.name(),
            "apps", region.apps().stream().map(AppDraft::name).toList(),
            "pools", region.pools().all().stream().map(FoundPool::name).toList(),
            "rules", region.rules().stream().map(RuleDraft::name).toList());
    region
        .entry()
        .ifPresent(
            entry ->
                value.putAll(
                    Nodes.map("entry", entry.path(), "repositories", entry.repositories())));
    return value;
  }
}
