package berth.pipeline;

import berth.diagnostic.Source;
import berth.load.charts.ChartLock;
import berth.render.ProjectFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * How a run gets its charts.
 *
 * @param checkout the project root in the user's checkout, even when a copy is compiled
 * @param update whether to resolve every version anew, whatever the locks say
 * @param publishedLocks by region, the locks on the branch that is being published to. They outrank
 *     the project's own, which would otherwise undo each update that a job publishes.
 */
public record ChartOptions(Path checkout, boolean update, Map<String, String> publishedLocks) {
  ChartLock lockOf(String region, Project project) {
    if (update) {
      return ChartLock.EMPTY;
    }
    Path file = project.realOut().resolve(region).resolve(ChartLock.FILE);
    project.files().fetch(project.root().relativize(file).toString());
    // A pull request can make it, or its folder, a link.
    boolean own = Files.isRegularFile(file) && ProjectFiles.real(file).equals(file);
    Source published =
        Source.derivedFrom(project.files().name(file), publishedLocks.getOrDefault(region, ""));
    return ChartLock.read(published)
        .over(own ? ChartLock.read(project.files().read(file)) : ChartLock.EMPTY);
  }
}
