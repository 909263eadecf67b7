package berth.cli;

import berth.base.Base;
import berth.base.PlaintextSecrets;
import berth.base.ProjectFiles;
import berth.git.Compiler;
import berth.overlay.Overlays;
import berth.project.Build;
import berth.project.OutputFolder;
import berth.project.PolicyNames;
import berth.project.Project;
import berth.report.CommitMessage;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** A project as publishing sees it. */
final class PublishedProject implements Compiler {
  private final Project project;
  private final String policies;
  private final String out;

  PublishedProject(Project project) {
    this.project = project;
    Path folder = project.policies();
    this.policies = from(project.root(), Files.exists(folder) ? ProjectFiles.real(folder) : folder);
    this.out = from(project.root(), project.realOut());
  }

  private static String from(Path root, Path path) {
    return root.relativize(path).toString().replace(File.separatorChar, '/');
  }

  @Override
  public Path root() {
    return project.root();
  }

  @Override
  public String policies() {
    return policies;
  }

  @Override
  public String out() {
    return out;
  }

  @Override
  public Set<String> regions() {
    return project.regions();
  }

  @Override
  public boolean isPolicy(String path) {
    boolean inOut = out.startsWith(policies) && Path.of(policies, path).startsWith(out);
    return !inOut && PolicyNames.isPolicy(path);
  }

  @Override
  public Compiled compile(Path root, Consumer<String> fetch) {
    ProjectFiles files = new ProjectFiles(root, fetch);
    Path given = root.resolve(from(project.root(), project.policies())).normalize();
    Build build =
        Build.of(
            new Project(
                files,
                given.startsWith(root) ? given : root.resolve(policies).normalize(),
                root.resolve(out).normalize(),
                project.regions(),
                project.environment(),
                project.progress()));
    List<Base> bases = new ArrayList<>();
    for (berth.base.Base base : build.bases()) {
      bases.add(
          new Base(
              base.tree().path(),
              List.copyOf(base.tree().files()),
              base.tree().folders().stream().map(files::name).toList(),
              () -> PlaintextSecrets.in(base, files)));
    }
    List<String> policyFiles =
        build.policyFiles().stream().map(file -> from(root, root.resolve(file))).toList();
    return new Compiled(build.plan(), build.overlays(), policyFiles, bases, build.diagnostics());
  }

  @Override
  public void requireWritable(Overlays overlays) {
    new OutputFolder(project).compare(overlays);
  }

  @Override
  public void write(Overlays overlays) {
    new OutputFolder(project).write(overlays);
  }

  @Override
  public Message describe(Map<String, String> before, Overlays after) {
    CommitMessage message = CommitMessage.between(before, after);
    return new Message(message.subject(), message.body());
  }
}
