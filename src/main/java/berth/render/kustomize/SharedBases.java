package berth.render.kustomize;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.render.Manifest;
import berth.render.ProjectFiles;
import berth.work.Memo;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Lets the revisions of one run build a base once, where they have the same files for it. */
public final class SharedBases {
  private final Memo<List<Object>, List<Manifest>> built = new Memo<>();

  /** A failure is not kept, because it points into the policies of one revision. */
  List<Manifest> manifests(
      ProjectFiles project, BaseTree tree, Set<String> kinds, Supplier<List<Manifest>> build) {
    List<String> folders = tree.folders().stream().map(project::name).toList();
    return built.get(List.of(folders, kinds, digest(project, tree)), build);
  }

  /** Of all that Kustomize may read, which can be more than the files that berth saw named. */
  private static String digest(ProjectFiles project, BaseTree tree) {
    try {
      Set<Path> paths = new TreeSet<>();
      tree.files().forEach(file -> paths.add(project.root().resolve(file)));
      for (Path folder : tree.folders()) {
        try (Stream<Path> below = Files.walk(folder)) {
          below.filter(project::contains).forEach(paths::add);
        }
      }
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      for (Path path : paths) {
        if (Files.isSymbolicLink(path)) {
          add(
              digest,
              "link " + project.name(path),
              Files.readSymbolicLink(path).toString().getBytes(UTF_8));
        } else if (Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS) && Files.isReadable(path)) {
          add(digest, "file " + project.name(path), Files.readAllBytes(path));
        }
      }
      return HexFormat.of().formatHex(digest.digest());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void add(MessageDigest digest, String name, byte[] content) {
    digest.update((name + "\0" + content.length + "\0").getBytes(UTF_8));
    digest.update(content);
  }
}
