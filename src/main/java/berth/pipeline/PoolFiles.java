package berth.pipeline;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Failure;
import berth.inventory.PoolReader;
import berth.model.policy.Policies;
import berth.model.policy.Region;
import berth.render.ProjectFiles;
import berth.yaml.Node;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Reads the files that the regions name under {@code poolsFrom}. */
final class PoolFiles {
  private final Project project;
  private final ProjectFiles files;
  private final Diagnostics diagnostics;

  PoolFiles(Project project, Diagnostics diagnostics) {
    this.project = project;
    this.files = project.files();
    this.diagnostics = diagnostics;
  }

  /** A region with a file that cannot be read is left out: it would be judged on too few pools. */
  Policies readInto(Policies policies) {
    List<Region> regions = new ArrayList<>();
    for (Region region : policies.regions()) {
      try {
        boolean needed = !region.poolSources().named().isEmpty() && project.covers(region.name());
        regions.add(needed ? read(region) : region);
      } catch (Failure failure) {
        diagnostics.addAll(failure.diagnostics(), region.name());
      }
    }
    boolean lost =
        regions.size() < policies.regions().size() && policies.trust() == Policies.Trust.WHOLE;
    return new Policies(
        regions,
        policies.kinds(),
        policies.sharedRules(),
        policies.sharedPrePullers(),
        policies.sharedAccept(),
        lost ? Policies.Trust.SOME_REGIONS : policies.trust());
  }

  private Region read(Region region) {
    List<Node> documents = new ArrayList<>();
    Set<String> names = new TreeSet<>();
    for (Node item : region.poolSources().named()) {
      String reference = item.text().replace("{region}", region.name());
      Path file =
          files
              .find(files.root(), reference, item.position())
              .filter(Files::isRegularFile)
              .orElseThrow(
                  () ->
                      new Failure(
                          Code.INVALID_IMPORT,
                          item.position(),
                          "there is no file `" + reference + "`",
                          "Name each eksctl or Karpenter file by its path from the project root."));
      if (names.add(files.name(file))) {
        documents.addAll(PoolReader.documents(files.read(file)));
      }
      // A link on the way decides what is read as much as the file does.
      for (Path part = files.root().resolve(reference).normalize();
          part != null && !part.equals(files.root());
          part = part.getParent()) {
        if (Files.isSymbolicLink(part)) {
          names.add(
              files.name(
                  ProjectFiles.real(part.resolve("..").normalize()).resolve(part.getFileName())));
        }
      }
    }
    return region.withPoolSources(region.poolSources().holding(documents, List.copyOf(names)));
  }
}
