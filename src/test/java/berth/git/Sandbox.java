package berth.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import berth.testbed.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.treewalk.TreeWalk;

/** A repository to test in. */
public record Sandbox(Path root, Git git) {
  public static Sandbox init(Path root) throws GitAPIException {
    JGitSetup.install();
    return new Sandbox(root, Git.init().setDirectory(root.toFile()).setInitialBranch("main").call())
        .withoutHousekeeping();
  }

  public Sandbox write(String path, String text) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    Files.writeString(root.resolve(path), text);
    return this;
  }

  public Sandbox link(String path, String target) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    Files.createSymbolicLink(root.resolve(path), Path.of(target));
    return this;
  }

  public RevCommit commit() throws GitAPIException {
    git.add().addFilepattern(".").call();
    git.add().addFilepattern(".").setUpdate(true).call();
    return git.commit().setMessage("Edit").call();
  }

  public static Sandbox bare(Path root) throws GitAPIException {
    JGitSetup.install();
    return new Sandbox(
            root,
            Git.init().setDirectory(root.toFile()).setBare(true).setInitialBranch("main").call())
        .withoutHousekeeping();
  }

  public Sandbox cloneTo(Path folder) throws GitAPIException {
    return new Sandbox(
            folder,
            Git.cloneRepository().setURI(root.toString()).setDirectory(folder.toFile()).call())
        .withoutHousekeeping();
  }

  public RevCommit commitAndPush() throws GitAPIException {
    RevCommit commit = commit();
    git.push().add("HEAD").call();
    return commit;
  }

  public RevCommit tip(String revision) throws IOException {
    return git.getRepository().parseCommit(git.getRepository().resolve(revision));
  }

  /** The text of every file of a commit. */
  public SortedMap<String, String> files(String revision) throws IOException {
    SortedMap<String, String> files = new TreeMap<>();
    try (TreeWalk walk = new TreeWalk(git.getRepository())) {
      walk.addTree(tip(revision).getTree());
      walk.setRecursive(true);
      while (walk.next()) {
        byte[] bytes = git.getRepository().open(walk.getObjectId(0)).getBytes();
        files.put(walk.getPathString(), new String(bytes, ISO_8859_1));
      }
    }
    return files;
  }

  /** Every file under a folder, byte for byte. */
  public static SortedMap<String, String> read(Path folder) {
    SortedMap<String, String> files = new TreeMap<>();
    try (Stream<Path> found =
        Files.isDirectory(folder)
            ? Files.walk(folder, FileVisitOption.FOLLOW_LINKS)
            : Stream.empty()) {
      for (Path file : found.filter(Files::isRegularFile).toList()) {
        files.put(folder.relativize(file).toString(), Files.readString(file, ISO_8859_1));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return files;
  }

  /** Writes a region whose apps, each over the base of its name, select one pool. */
  public Sandbox region(String name, String pool, String... apps) throws IOException {
    String list =
        Stream.of(apps)
            .map(app -> app + ": {base: bases/" + app + "}")
            .collect(Collectors.joining(", "));
    return write(
        "policies/" + name + ".yaml",
        """
        apiVersion: berth/v1
        kind: Region
        metadata: {name: %s}
        spec: {apps: {%s}, nodeSelector: {pool: %s}}
        """
            .formatted(name, list, pool));
  }

  /** Writes a base that holds one Deployment, in {@code app.yaml}. */
  public Sandbox base(String name, String deployment) throws IOException {
    write("bases/" + name + "/kustomization.yaml", "resources: [app.yaml]\n");
    return write("bases/" + name + "/app.yaml", deployment(deployment));
  }

  public static String deployment(String name) {
    return """
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: %s}
    spec: {template: {spec: {containers: [{name: main, image: first}]}}}
    """
        .formatted(name);
  }

  /** The patch that a commit has for the Deployment {@code web} of the overlay {@code eu/hub}. */
  public String patch(String revision) throws IOException {
    return files(revision).getOrDefault("overlays/eu/hub/deployment-web.yaml", "");
  }

  /** Runs the real git here, with none of the machine's settings. */
  public String run(Object... arguments) {
    return Programs.command("git", arguments)
        .in(root)
        .env(
            Map.of(
                "HOME",
                root.resolveSibling("home"),
                "GIT_CONFIG_NOSYSTEM",
                "1",
                "GIT_AUTHOR_NAME",
                "Tester",
                "GIT_COMMITTER_NAME",
                "Tester",
                "EMAIL",
                "tester@example.invalid"))
        .output()
        .strip();
  }

  /** Git would repack in the background, while a test reads or deletes the folder. */
  private Sandbox withoutHousekeeping() {
    run("config", "maintenance.auto", "false");
    run("config", "receive.autogc", "false");
    return this;
  }
}
