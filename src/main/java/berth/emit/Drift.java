package berth.emit;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.render.GeneratedText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * How the files in an output folder, on disk or in a commit, differ from the wanted ones. All are
 * paths from that folder, in order.
 *
 * @param foreign files in the way of wanted ones that berth did not generate
 */
public record Drift(
    List<String> missing, List<String> changed, List<String> leftOver, List<String> foreign) {

  /** Compares the wanted files with the text of the existing ones, by path. */
  public static Drift between(Map<String, String> existing, Overlays wanted) {
    Drift drift =
        new Drift(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    for (Map.Entry<String, String> file : wanted.files().entrySet()) {
      String found = existing.get(file.getKey());
      if (found == null) {
        drift.missing.add(file.getKey());
      } else if (!GeneratedText.isGenerated(found)) {
        drift.foreign.add(file.getKey());
      } else if (!found.equals(file.getValue()) && !asCommitted(found).equals(file.getValue())) {
        drift.changed.add(file.getKey());
      }
    }
    for (Map.Entry<String, String> file : existing.entrySet()) {
      String path = file.getKey();
      if (!wanted.files().containsKey(path)
          && wanted.covers(path)
          && GeneratedText.isGenerated(file.getValue())
          && isWhereBerthPutIt(path, existing)) {
        drift.leftOver.add(path);
      }
    }
    drift.leftOver.sort(null);
    return drift;
  }

  /**
   * A user's copy of a generated file has the header too. berth's own are the kustomization in a
   * folder that an app could have, the files that it lists, and a region's few others.
   */
  private static boolean isWhereBerthPutIt(String path, Map<String, String> existing) {
    if (!Overlays.isPossible(path)) {
      return false;
    }
    String folder = Overlays.folderOf(path);
    String name = path.substring(folder.length() + 1);
    if (name.equals(Overlays.VALUES)) {
      return Overlays.isStampedFor(folder, existing.getOrDefault(path, ""));
    }
    String kustomization = existing.getOrDefault(folder + "/" + Overlays.KUSTOMIZATION, "");
    if (Overlays.isStampedForAnother(
        folder, folder.contains("/") ? kustomization : existing.getOrDefault(path, ""))) {
      return false;
    }
    return !folder.contains("/")
        || name.equals(Overlays.KUSTOMIZATION)
        || (GeneratedText.isGenerated(kustomization)
            && kustomization
                .lines()
                .anyMatch(
                    line ->
                        line.equals("- path: \"" + name + "\"")
                            || line.strip().equals("- \"" + name + "\"")));
  }

  /** Git checks files out with CRLF on Windows, which is no edit. */
  private static String asCommitted(String text) {
    return text.replace("\r\n", "\n");
  }

  public boolean isEmpty() {
    return missing.isEmpty() && changed.isEmpty() && leftOver.isEmpty() && foreign.isEmpty();
  }

  /** As if these regions had their files, where they have none at all. */
  public Drift forgiving(Set<String> regions, Overlays wanted) {
    List<String> still = new ArrayList<>(missing);
    for (String region : regions) {
      // '0' follows '/', so this range is all that the folder holds.
      Set<String> own = wanted.files().subMap(region + "/", region + "0").keySet();
      if (missing.containsAll(own)) {
        still.removeAll(own);
      }
    }
    return new Drift(still, changed, leftOver, foreign);
  }

  /** The files to write. */
  public List<String> outdated() {
    List<String> paths = new ArrayList<>(missing);
    paths.addAll(changed);
    return paths;
  }

  /** The overlays, as {@code region/app}, that vanish whole. A sync may delete what they hold. */
  public SortedSet<String> removedOverlays() {
    SortedSet<String> folders = new TreeSet<>();
    for (String path : leftOver) {
      if (path.endsWith("/" + Overlays.KUSTOMIZATION) || path.endsWith("/" + Overlays.VALUES)) {
        folders.add(Overlays.folderOf(path));
      }
    }
    return folders;
  }

  /** An error for each foreign file, named from the output folder {@code out}. */
  public List<Diagnostic> ownershipErrors(String out) {
    List<Diagnostic> errors = new ArrayList<>();
    for (String path : foreign) {
      errors.add(
          Diagnostic.of(
              Code.NOT_OWNED,
              out + "/" + path + " is in the way of an overlay, and berth did not generate it",
              "Move it away: berth changes only files that begin with `"
                  + GeneratedText.HEADER
                  + "`."));
    }
    return errors;
  }
}
