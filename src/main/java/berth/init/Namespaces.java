package berth.init;

import berth.compile.platform.jupyterhub.JupyterHub;
import berth.model.policy.KubernetesShapes;
import berth.render.Manifest;
import berth.render.kustomize.Base;
import berth.yaml.Node;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Works out where a base is deployed. Helm's output often leaves its objects' namespace out. */
final class Namespaces {
  private Namespaces() {}

  /** By the first sort of clue that names one namespace alone; empty without one. */
  static String of(Base base) {
    List<Function<Manifest, Stream<String>>> clues =
        List.of(
            manifest ->
                Stream.of(manifest.node().get("spec").isPresent() ? manifest.namespace() : ""),
            manifest ->
                JupyterHub.valuesIn(manifest).stream()
                    .map(values -> values.get("Release", "Namespace").text()),
            manifest -> Stream.of(manifest.is("", "Namespace") ? manifest.name() : ""),
            manifest -> ownAccounts(manifest, base));
    for (Function<Manifest, Stream<String>> clue : clues) {
      List<String> names =
          base.manifests().stream()
              .flatMap(clue)
              .filter(KubernetesShapes.DNS_LABEL::accepts)
              .distinct()
              .toList();
      if (names.size() == 1) {
        return names.get(0);
      }
    }
    return "";
  }

  /** A role binding has to name the namespace of the base's own service account. */
  private static Stream<String> ownAccounts(Manifest binding, Base base) {
    return binding.node().get("subjects").items().stream()
        .filter(subject -> subject.get("kind").text().equals("ServiceAccount"))
        .filter(
            subject ->
                base.objects()
                    .find("ServiceAccount", subject.get("name").text(), binding)
                    .filter(account -> account.namespace().isEmpty())
                    .isPresent())
        .map((Node subject) -> subject.get("namespace").text());
  }
}
