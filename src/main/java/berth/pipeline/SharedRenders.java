package berth.pipeline;

import berth.load.charts.ChartTools;
import berth.render.kustomize.SharedBases;

/** Lets the revisions of one comparison build a base, and render a chart, once. */
public record SharedRenders(SharedBases bases, ChartTools charts) implements AutoCloseable {
  public static SharedRenders of(Project project) {
    return new SharedRenders(new SharedBases(), project.chartTools());
  }

  @Override
  public void close() {
    charts.close();
  }
}
