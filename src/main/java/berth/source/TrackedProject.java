package berth.source;

import berth.diagnostic.Code;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import berth.git.Checkout;
import berth.git.GitProgram;
import berth.git.Tree;
import berth.git.TreeEntry;
import berth.load.charts.ChartLock;
import berth.pipeline.ChartOptions;
import berth.pipeline.PolicyNames;
import berth.pipeline.Project;
import berth.render.ProjectFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A project, and the checkout that holds it. Paths have slashes, and links are resolved. */
public final class TrackedProject {
  private final Project project;
  private final Checkout checkout;
  private final GitProgram git;
  private final String policies;
  private final String out;
  private Map<String, String> publishedLocks = Map.of();

  public TrackedProject(Project project, Checkout checkout, GitProgram git) {
    this.git = git;
    this.project = project;
    this.checkout = checkout;
    Path folder = project.policies();
    this.policies = fromRoot(Files.exists(folder) ? ProjectFiles.real(folder) : folder);
    this.out = fromRoot(project.realOut());
  }

  private String fromRoot(Path path) {
    return Tree.pathOf(project.root().relativize(path));
  }

  public GitProgram git() {
    return git;
  }

  public Project onDisk() {
    return project;
  }

  public Checkout checkout() {
    return checkout;
  }

  /** The folder of policies, from the project root. It may begin with {@code ..}. */
  String policies() {
    return policies;
  }

  /** The folder of overlays, from the top of the repository. */
  public String out() {
    String path = checkout.pathOf(out);
    if (Path.of(path).startsWith("..")) {
      throw new Failure(
          Code.USAGE,
          Words.printable(out) + " is outside the repository, so it cannot be committed",
          "Pass --out a folder in the repository; --repo publishes to another one.");
    }
    return path;
  }

  /** Has later compiles obey the chart locks of the branch that gets the overlays. */
  public void publishTo(Tree target) throws IOException {
    Map<String, String> locks = new HashMap<>();
    Tree overlays = target.folder(out());
    for (TreeEntry region : overlays == null ? List.<TreeEntry>of() : overlays.entries()) {
      TreeEntry lock = target.find(Tree.join(out(), region.name() + "/" + ChartLock.FILE));
      if (lock != null && lock.isFile()) {
        locks.put(region.name(), lock.text());
      }
    }
    publishedLocks = locks;
  }

  /** Whether a compile obeyed the locks that are published now. */
  public boolean hasLocksOf(Compilation compilation) {
    return compilation.project().charts().publishedLocks().equals(publishedLocks);
  }

  /** Whether berth would read this file, given by its path from the folder of policies. */
  boolean isPolicy(String path) {
    boolean inOut = out.startsWith(policies) && Path.of(policies, path).startsWith(out);
    return !inOut && PolicyNames.isPolicy(path);
  }

  /** The project at its own root, or in a copy of the repository. */
  Project at(Path root) {
    Path given = root.resolve(fromRoot(project.policies())).normalize();
    return new Project(
        new ProjectFiles(root, path -> {}),
        given.startsWith(root) ? given : root.resolve(policies).normalize(),
        root.resolve(out).normalize(),
        project.regions(),
        project.environment(),
        project.progress(),
        new ChartOptions(project.charts().checkout(), project.charts().update(), publishedLocks));
  }
}
