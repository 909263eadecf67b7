package berth.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import berth.testbed.Programs;
import berth.testing.Workspace;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchiveIT {
  @TempDir Path folder;

  @Test
  void holdsTheManualAndASampleProjectThatIsUpToDate() throws IOException {
    Archive archive = Archive.unpackIn(folder);
    assertThat(List.of("LICENSE", "THIRD-PARTY.txt", "docs/install.md", "docs/policy.schema.json"))
        .allSatisfy(name -> assertThat(archive.home().resolve(name)).isNotEmptyFile());
    Programs.command("sh", "-c", "bin/berth check").in(archive.home()).output();
    assertThat(
            Programs.command("java", "-jar", "lib/berth.jar", "--version")
                .in(archive.home())
                .output())
        .isEqualTo("berth " + Archive.VERSION + "\n");
  }

  /** Every build has the same date, and the JVM knows a jar only by its date and size. */
  @Test
  void savesItsClassesOnceAndAnewAfterItIsUnpackedOverItself() throws IOException {
    Archive archive = Archive.unpackIn(folder);
    Programs version = archive.run("sh", "-c", "berth --version");
    Path classes = archive.home().resolve("lib/berth.jsa");
    version.output();
    FileTime first = Files.getLastModifiedTime(classes);
    version.output();
    assertThat(Files.getLastModifiedTime(classes)).isEqualTo(first);

    Archive.unpackIn(folder);
    version.output();
    assertThat(Files.getLastModifiedTime(classes)).isGreaterThan(first);
  }

  /** The shell makes the path, so that the test does not depend on its own JVM's locale. */
  @Test
  void compilesFromAReadOnlyFolderWithAnAwkwardNameThroughALinkInThePlainLocale()
      throws IOException {
    Archive.unpackIn(folder.resolve("plain"));
    Workspace project = Repositories.sample(folder.resolve("project"));
    String script =
        """
        tools=$(printf 'mes outils d\\303\\251j\\303\\240')
        work=$(printf 'projet \\303\\251t\\303\\251')
        mv plain "$tools" && mv project "$work" && ln -s "$tools"/berth-*/bin/berth link
        trap 'chmod -R u+w "$tools"; mv "$tools" plain; mv "$work" project; rm link' EXIT
        chmod -R a-w "$tools"
        # Permissions do not bind root, until it gives up that right.
        bound=; [ "$(id -u)" != 0 ] || bound='setpriv --bounding-set -dac_override'
        (cd "$work" && $bound ../link compile)
        ls "$tools"/berth-*/lib
        """;
    String output =
        Programs.command("sh", "-ec", script)
            .in(folder)
            .env("LANG", "C")
            .env("LC_ALL", null)
            .env("LC_CTYPE", null)
            .output();
    assertThat(output).endsWith("\nberth.jar\n");
    assertThat(project.files("overlays")).isEqualTo(Repositories.sampleOverlays());
  }

  @Test
  void initReadsNodesFromAPipeAndCompileLoadsNoneOfIt() throws IOException {
    Archive archive = Archive.unpackIn(folder);
    Workspace project =
        new Workspace(folder.resolve("project")).copy(Path.of("examples/walkthrough"), ".");
    String berth = "java -verbose:class -jar ../berth-*/lib/berth.jar ";
    assertThat(
            archive
                .run("bash", "-c", "cat nodes.yaml | " + berth + "init --nodes -")
                .in(project.root())
                .output())
        .contains("3 pools", "berth.init.Init ");
    assertThat(archive.run("bash", "-c", berth + "compile").in(project.root()).output())
        .doesNotContain("api.model.Node ", "jackson.databind.ObjectMapper", "berth.init.Init ");
    assertThat(
            archive
                .run(
                    "bash",
                    "-c",
                    "berth init --region b --nodes <(cat nodes.yaml) --jupyterhub-values <(cat"
                        + " bases/hub/release.yaml)")
                .in(project.root())
                .output())
        .contains("3 pools", "3 rules");
  }

  @Test
  void theJarKeepsEachLibrarysNotices() throws IOException {
    Pattern notice = Pattern.compile("(?i)about\\.html|META-INF/[^/]*(LICENSE|NOTICE)[^/]*");
    List<String> bundled = new ArrayList<>();
    try (ZipFile berth = new ZipFile("target/berth.jar")) {
      String listed = text(berth, "META-INF/THIRD-PARTY.txt");
      for (String path : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
        if (!path.endsWith(".jar")) {
          continue;
        }
        try (ZipFile library = new ZipFile(path)) {
          List<String> names = library.stream().map(ZipEntry::getName).toList();
          if (names.stream()
              .noneMatch(name -> name.endsWith(".class") && berth.getEntry(name) != null)) {
            continue;
          }
          bundled.add(path);
          Path group = Path.of(path).getParent().getParent().getParent();
          assertThat(listed).as(path).contains(group.getFileName().toString());
          for (String name : names.stream().filter(notice.asMatchPredicate()).toList()) {
            assertThat(text(berth, name)).as("%s of %s", name, path).contains(text(library, name));
          }
        }
      }
    }
    assertThat(bundled).hasSizeGreaterThan(20);
  }

  private static String text(ZipFile jar, String name) throws IOException {
    return new String(jar.getInputStream(jar.getEntry(name)).readAllBytes(), UTF_8);
  }
}
