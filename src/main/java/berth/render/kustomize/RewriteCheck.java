package berth.render.kustomize;

import berth.diagnostic.Code;
import berth.diagnostic.Diagnostic;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.render.Manifest;
import berth.work.Attempt;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Builds a base with and without a harmless patch, to see whether its fragile values survive. */
final class RewriteCheck {
  private static final String REMEDY =
      "Put the value in quotes in the base (an empty one is `\"\"`; a text may not start with a"
          + " tab), or exclude the workload.";

  private RewriteCheck() {}

  /**
   * @param build builds the base with the patches that it is given
   * @param usual the patches that it was read with, so that the cache has that build
   */
  static List<Diagnostic> run(
      Function<List<Map<String, Object>>, List<Node>> build,
      List<Map<String, Object>> usual,
      List<Manifest> patched,
      Position at) {
    List<Map<String, Object>> probes = new ArrayList<>();
    for (Manifest manifest : patched) {
      probes.add(Probe.on(Targets.of(List.of(manifest))));
    }
    List<Node> before = List.of();
    List<Node> after = List.of();
    try {
      before = build.apply(List.of());
      after =
          Attempt.of(() -> build.apply(usual))
              .result()
              .filter(built -> patched.stream().allMatch(one -> isProbedIn(built, one)))
              .orElseGet(() -> build.apply(probes));
    } catch (Failure failure) {
      boolean patchFails = failure.is(Code.KUSTOMIZE_FAILED) && !before.isEmpty();
      if (!patchFails) {
        return List.of(whyNeeded(failure, patched.get(0)));
      }
    }
    List<Diagnostic> errors = new ArrayList<>();
    for (Manifest manifest : patched) {
      for (Pointer value : manifest.fragile()) {
        if (after.isEmpty()
            || !textIn(before, manifest, value).equals(textIn(after, manifest, value))) {
          errors.add(inexact(manifest, value, after.isEmpty() ? "fail on" : "change", at));
        }
      }
    }
    return errors;
  }

  private static Diagnostic whyNeeded(Failure failure, Manifest manifest) {
    Pointer value = manifest.fragile().get(0);
    String why =
        "it must show whether a patch changes `%s` of %s; in quotes, that value is safe"
            .formatted(value.dotted(), manifest);
    return failure.diagnostics().get(0).note(why, manifest.node().at(value).position());
  }

  private static Diagnostic inexact(Manifest manifest, Pointer value, String harm, Position at) {
    String message =
        "any patch of %s makes Kustomize %s `%s`".formatted(manifest, harm, value.dotted());
    return Diagnostic.of(Code.INEXACT_PATCH, at, message, REMEDY)
        .note("the value is here", manifest.node().at(value).position());
  }

  private static boolean isProbedIn(List<Node> build, Manifest manifest) {
    return namesakes(build, manifest).anyMatch(Probe::hasReached);
  }

  private static List<String> textIn(List<Node> build, Manifest manifest, Pointer value) {
    return namesakes(build, manifest).map(object -> object.at(value).text()).toList();
  }

  private static Stream<Node> namesakes(List<Node> build, Manifest manifest) {
    return build.stream()
        .filter(
            object ->
                object.get("kind").text().equals(manifest.kind())
                    && object.get("metadata", "name").text().equals(manifest.name())
                    && object.get("metadata", "namespace").text().equals(manifest.namespace()));
  }
}
