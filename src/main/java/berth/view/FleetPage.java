package berth.view;

import berth.model.policy.Region;
import berth.pipeline.Build;
import berth.pipeline.Project;
import berth.yaml.Nodes;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * A report whose HTML page shows the fleet too. Its other formats are unchanged.
 *
 * @param results asked for by the page alone; a region with errors may have none
 */
public record FleetPage(
    Report report, Project project, Build build, Supplier<List<RegionResult>> results)
    implements Report {
  @Override
  public String text(Style style) {
    return report.text(style);
  }

  @Override
  public String markdown() {
    return report.markdown();
  }

  @Override
  public Map<String, Object> json() {
    return report.json();
  }

  @Override
  public Map<String, Object> page() {
    Map<String, Object> regions = new TreeMap<>();
    for (Region region : build.declared()) {
      if (project.covers(region.name())) {
        regions.put(region.name(), Nodes.map("name", region.name(), "failed", true));
      }
    }
    PageData data = new PageData();
    results.get().forEach(result -> regions.put(result.name(), data.region(result)));
    Map<String, Object> page =
        Nodes.map(
            "regions",
            List.copyOf(regions.values()),
            "shared",
            data.shared(),
            "accepted",
            DiagnosticData.acceptedAsJson(build.accepted()));
    page.putAll(report.page());
    return page;
  }
}
