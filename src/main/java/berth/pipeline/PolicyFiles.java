package berth.pipeline;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.diagnostic.Source;
import berth.model.policy.Policies;
import berth.model.policy.PolicyReader;
import berth.render.ProjectFiles;
import berth.work.Attempt;
import berth.work.Parallel;
import berth.yaml.Node;
import berth.yaml.TextFiles;
import berth.yaml.YamlReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds and reads a project's policy files. */
final class PolicyFiles {
  private final Project project;
  private final ProjectFiles bounds;
  private final Diagnostics diagnostics;
  private final Set<Path> seen = new HashSet<>();
  private final List<Path> files = new ArrayList<>();

  PolicyFiles(Project project, Diagnostics diagnostics) {
    this.project = project;
    this.diagnostics = diagnostics;
    Path folder = project.policies();
    boolean elsewhere = !folder.startsWith(project.root()) && Files.isDirectory(folder);
    this.bounds = elsewhere ? new ProjectFiles(folder, path -> {}) : project.files();
    if (elsewhere || folder.startsWith(project.root())) {
      visit(elsewhere ? bounds.root() : folder);
    }
  }

  private void visit(Path path) {
    try {
      Position at = Source.derivedFrom(bounds.name(path), "").start();
      Optional<Path> found = bounds.find(bounds.root(), bounds.name(path), at);
      if (found.isEmpty() && Files.isSymbolicLink(path)) {
        throw new Failure(
            Code.OUTSIDE_PROJECT,
            at,
            bounds.name(path) + " is a link to nothing in the project",
            "Mend it or remove it.");
      }
      if (seen.isEmpty() || Files.isSymbolicLink(path)) {
        HiddenPolicies.refuseIn(found.orElse(path), project);
      }
      if (found.isEmpty() || found.get().equals(project.out()) || !seen.add(found.get())) {
        return;
      }
      if (Files.isDirectory(found.get())) {
        children(found.get()).forEach(this::visit);
      } else if (Files.isRegularFile(found.get())) {
        files.add(found.get());
      }
    } catch (Failure failure) {
      diagnostics.addAll(failure.diagnostics());
    }
  }

  private static List<Path> children(Path folder) {
    List<Path> children = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      for (Path entry : entries) {
        String name = String.valueOf(entry.getFileName());
        boolean linkToNothing = Files.isSymbolicLink(entry) && !Files.exists(entry);
        if (!PolicyNames.isHidden(name)
            && (PolicyNames.isPolicy(name) || linkToNothing || Files.isDirectory(entry))) {
          children.add(entry);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    children.sort(null);
    return children;
  }

  /** From the project root. */
  List<String> names() {
    List<String> names = new ArrayList<>();
    for (Path file : files) {
      names.add(project.files().name(file));
    }
    return names;
  }

  Policies read() {
    List<Node> documents = new ArrayList<>();
    for (Attempt<List<Node>> file : Parallel.map(files, path -> Attempt.of(() -> parse(path)))) {
      file.report(diagnostics).ifPresent(documents::addAll);
    }
    Policies policies = PolicyReader.read(documents, diagnostics);
    if (policies.regions().isEmpty() && !diagnostics.hasErrors()) {
      diagnostics.add(
          Diagnostic.of(
              Code.NO_REGION,
              "there is no Region in " + project.policies(),
              "Run berth from the project root, or name that with `-C DIR`. `berth init` starts a"
                  + " project."));
    }
    return new PoolFiles(project, diagnostics).readInto(policies);
  }

  private List<Node> parse(Path file) {
    Source read = project.files().read(file);
    // Joining files leaves a byte order mark at the start of each.
    Source policy = Source.policy(read.name(), read.text().replace("\n\uFEFF", "\n"));
    return YamlReader.documents(TextFiles.withoutTabsOrEscapedSlashes(policy));
  }
}
