package berth.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Diagnostics;
import berth.diagnostic.Failure;
import berth.diagnostic.Words;
import berth.git.Tree;
import berth.git.TreeEdit;
import berth.git.TreeEntry;
import berth.render.GeneratedText;
import berth.render.kustomize.Base;
import berth.render.kustomize.PlaintextSecrets;
import berth.source.InputFiles;
import berth.source.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.util.QuotedString;

/**
 * Copies the bases' files to a branch that does not share the source's, so that it builds on its
 * own. Copies have no header, so a list beside the overlays says which are berth's. It holds each
 * one's hash: a copy that someone has edited since is theirs.
 */
final class CarriedBases {
  private static final String LIST = ".berth-carried";

  private final Publication publication;
  private final Tree target;
  private final TreeEdit edit;
  private final SortedMap<String, ObjectId> listed = new TreeMap<>();
  private final Diagnostics errors = new Diagnostics();

  CarriedBases(Publication publication, Tree target, TreeEdit edit) {
    this.publication = publication;
    this.target = target;
    this.edit = edit;
  }

  static String listPath(Publication publication) {
    return Tree.join(publication.out(), LIST);
  }

  static void requireNoSecrets(Snapshot source) {
    Diagnostics errors = new Diagnostics();
    for (Base base : source.compilation().build().bases()) {
      Set<String> secrets = PlaintextSecrets.in(base, source.compilation().project().files());
      if (!secrets.isEmpty()) {
        errors.add(
            Diagnostic.of(
                Code.PLAINTEXT_SECRET,
                "the base "
                    + Words.printable(base.tree().path())
                    + " would be copied with plaintext Secrets: "
                    + Changeset.list(secrets),
                "Encrypt it (SOPS, Sealed Secrets) or keep it outside Git. If all who can read that"
                    + " repository may see it, pass --allow-secrets."));
      }
    }
    errors.failOnErrors();
  }

  /** Adds to the edit what makes the target's copies equal the source's files. */
  void carry(Snapshot source) throws IOException {
    Set<String> partlySeen = source.compilation().build().partlySeen();
    if (!partlySeen.isEmpty()) {
      throw new Failure(
          Code.INVALID_SYNC,
          "berth has not read all that the entry of "
              + Changeset.list(partlySeen)
              + " leads to, so its copy would lack files, and a sync would delete what they deploy",
          "Publish to the branch that has those files, without --branch or --repo.");
    }
    TreeEntry list = target.find(listPath(publication));
    String oldList = list == null ? "" : read(list);
    SortedMap<String, ObjectId> unused = new TreeMap<>(listed);
    for (String file : source.compilation().baseFiles()) {
      String path = publication.checkout().pathOf(file);
      unused.remove(path);
      carry(source, file, path);
    }
    errors.failOnErrors();
    // The regions that were left alone may need the rest.
    if (source.overlays().onlyRegions().isEmpty()) {
      for (Map.Entry<String, ObjectId> copy : unused.entrySet()) {
        listed.remove(copy.getKey());
        if (copy.getValue().equals(Tree.idOf(target.find(copy.getKey())))) {
          edit.remove(copy.getKey());
        }
      }
    }
    String newList = listText();
    if (!newList.equals(oldList)) {
      edit.write(listPath(publication), FileMode.REGULAR_FILE, newList.getBytes(UTF_8));
    }
  }

  private void carry(Snapshot source, String file, String path) throws IOException {
    TreeEntry committed = source.uncommitted().contains(file) ? null : source.tree().find(path);
    ObjectId existing = Tree.idOf(target.find(path));
    if (committed != null && committed.id.equals(existing)) {
      listed.replace(path, committed.id);
      return;
    }
    Path onDisk = publication.checkout().root().resolve(file);
    byte[] content = committed == null ? InputFiles.content(onDisk) : committed.bytes();
    ObjectId wanted = edit.objects().idOf(Constants.OBJ_BLOB, content);
    if (wanted.equals(existing)) {
      listed.replace(path, wanted);
    } else if (existing == null || existing.equals(listed.get(path))) {
      boolean isLink = committed == null ? Files.isSymbolicLink(onDisk) : !committed.isFile();
      edit.write(path, isLink ? FileMode.SYMLINK : FileMode.REGULAR_FILE, content);
      listed.put(path, wanted);
    } else {
      errors.add(
          Diagnostic.of(
              Code.NOT_OWNED,
              Words.printable(path)
                  + " differs on the target branch, where "
                  + (listed.containsKey(path) ? "it was edited" : "berth did not put it"),
              "Make the two equal, or delete it there so that berth copies it from now on."));
    }
  }

  private String read(TreeEntry list) throws IOException {
    String text = list.isFile() ? list.text() : "";
    if (!GeneratedText.isGenerated(text)) {
      throw new Failure(
          Code.NOT_OWNED,
          Words.printable(listPath(publication))
              + " on the target branch was not generated by berth",
          "Move it away: berth keeps its list of copied files there.");
    }
    for (String line : text.lines().toList()) {
      String[] fields = line.split(" ", 2);
      if (fields.length == 2 && ObjectId.isId(fields[0])) {
        listed.put(QuotedString.GIT_PATH.dequote(fields[1]), ObjectId.fromString(fields[0]));
      }
    }
    return text;
  }

  private String listText() {
    StringBuilder text = new StringBuilder(GeneratedText.HEADER);
    text.append(". The files of bases that it copied here, and may replace or remove.\n");
    listed.forEach(
        (path, id) ->
            text.append(id.name())
                .append(' ')
                .append(QuotedString.GIT_PATH.quote(path))
                .append('\n'));
    return text.toString();
  }
}
