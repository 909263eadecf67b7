package berth.render.kustomize;

import berth.render.ProjectFiles;
import berth.work.Memo;
import berth.work.ScratchFolder;
import berth.yaml.Fingerprint;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * The files of a project's bases, each read once. A build that is kept runs on a copy of these very
 * bytes, so it can depend neither on another file nor on an edit that is saved meanwhile.
 */
final class FileSnapshots {

  private final ProjectFiles project;
  private final Memo<String, byte[]> contents = new Memo<>();
  private final Memo<String, String> fileDigests = new Memo<>();
  private final Memo<Path, String> folders = new Memo<>();

  FileSnapshots(ProjectFiles project) {
    this.project = project;
  }

  ProjectFiles project() {
    return project;
  }

  /** By path from the project root. */
  Map<String, String> digests(BaseTree tree) {
    Map<String, String> digests = new LinkedHashMap<>();
    for (String name : tree.files()) {
      digests.put(name, fileDigests.get(name, () -> DigestUtils.sha256Hex(contentOf(name))));
    }
    return digests;
  }

  /** Of its name, and of every file and link below it. */
  String digestOfFolder(Path folder) {
    return folders.get(
        folder,
        () -> {
          Map<String, String> parts = new TreeMap<>();
          try (Stream<Path> below = Files.walk(folder)) {
            for (Path path : below.filter(project::contains).toList()) {
              if (Files.isSymbolicLink(path)) {
                parts.put(project.name(path), "-> " + Files.readSymbolicLink(path));
              } else if (Files.isRegularFile(path) && Files.isReadable(path)) {
                parts.put(project.name(path), DigestUtils.sha256Hex(Files.readAllBytes(path)));
              }
            }
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
          return DigestUtils.sha256Hex(Fingerprint.of(List.of(project.name(folder), parts)));
        });
  }

  void copy(BaseTree tree, ScratchFolder to) {
    for (String name : tree.files()) {
      to.write(name, contentOf(name));
    }
  }

  private byte[] contentOf(String name) {
    return contents.get(
        name,
        () -> {
          try {
            return Files.readAllBytes(project.root().resolve(name));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }
}
