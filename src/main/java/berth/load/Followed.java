package berth.load;

import berth.load.Release.Sight;
import berth.render.Manifest;
import berth.yaml.Pointer;
import java.util.List;

/**
 * What is known of an app that was reached from the region's entry.
 *
 * @param object its Flux Kustomization or Argo CD Application
 * @param charts those sources of an Application that are charts
 */
public record Followed(Manifest object, List<Pointer> charts, List<Gap> gaps) {
  /**
   * Something that the app deploys and berth cannot see into.
   *
   * @param part tells apart the gaps of one object
   */
  public record Gap(Manifest object, String part, Sight.Unseen why) {}

  /** The name of the object that stands for an entry's own, where that is in no file. */
  public static final String ASSUMED = "entry";

  public boolean isAssumed() {
    return object.name().equals(ASSUMED) && object.namespace().isEmpty();
  }

  /** Whether the object syncs others, and so is followed rather than searched for pods. */
  public static boolean isSyncObject(Manifest object) {
    return isKustomization(object) || isApplication(object) || isSet(object);
  }

  public static boolean isKustomization(Manifest object) {
    return object.is("kustomize.toolkit.fluxcd.io", "Kustomization");
  }

  public static boolean isApplication(Manifest object) {
    return object.is("argoproj.io", "Application");
  }

  public static boolean isSet(Manifest object) {
    return object.is("argoproj.io", "ApplicationSet");
  }
}
