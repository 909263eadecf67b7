package berth.emit;

import berth.load.charts.ChartLock;
import berth.model.policy.KubernetesShapes;
import berth.render.GeneratedText;
import java.util.Set;
import java.util.SortedMap;

/**
 * The generated files of one compile.
 *
 * @param files text by path from the output folder: {@code region/app/file} or {@code region/file}
 * @param onlyRegions the regions that were compiled; empty when that is all of them
 */
public record Overlays(SortedMap<String, String> files, Set<String> onlyRegions) {
  private static final String STAMP = GeneratedText.HEADER + " for ";

  public static final String KUSTOMIZATION = "kustomization.yaml";

  /** The one file of a {@code chart} app. */
  public static final String VALUES = "values.yaml";

  /** The folder in a region that holds its Argo CD or Flux objects. No app can have this name. */
  public static final String SYNC_FOLDER = "_sync";

  /** The folder of the Component that a region's entry lists. No app can have this name. */
  public static final String ENTRY_FOLDER = "_entry";

  /** The most segments in a generated file's path. */
  public static final int DEPTH = 3;

  /** The files that may stand in a region's own folder, beside its overlays. */
  private static final Set<String> REGION_FILES = Set.of("nidhogg-config.yaml", ChartLock.FILE);

  /** Whether this compile speaks for the path: a generated file there is kept only if wanted. */
  public boolean covers(String path) {
    int afterRegion = path.indexOf('/');
    int afterApp = path.indexOf('/', afterRegion + 1);
    boolean withinDepth = afterApp < 0 || path.indexOf('/', afterApp + 1) < 0;
    return afterRegion > 0 && withinDepth && coversRegion(path.substring(0, afterRegion));
  }

  /** Whether some policies could give a file this path, which is one that a compile covers. */
  static boolean isPossible(String path) {
    String[] names = path.split("/", -1);
    return KubernetesShapes.DNS_LABEL.accepts(names[0])
        && (names.length == DEPTH
            ? KubernetesShapes.DNS_NAME.accepts(names[1])
                || names[1].equals(SYNC_FOLDER)
                || names[1].equals(ENTRY_FOLDER)
            : REGION_FILES.contains(names[1]));
  }

  /**
   * A generated file that says which folder it is for, so that a copy of that folder is the user's.
   */
  public static String stamped(String folder, String text) {
    return STAMP + folder + text.substring(GeneratedText.HEADER.length());
  }

  static boolean isStampedFor(String folder, String text) {
    return text.startsWith(STAMP + folder + ".");
  }

  static boolean isStampedForAnother(String folder, String text) {
    return text.startsWith(STAMP) && !isStampedFor(folder, text);
  }

  public boolean coversRegion(String region) {
    return onlyRegions.isEmpty() || onlyRegions.contains(region);
  }

  /** The folder that holds the file: {@code region/app} for a file of an overlay. */
  public static String folderOf(String path) {
    return path.substring(0, path.lastIndexOf('/'));
  }
}
