package berth.render.helm;

import berth.diagnostic.Position;
import berth.render.helm.RenderedChart.RenderedObject;
import berth.render.kustomize.Kustomize;
import berth.yaml.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs a HelmRelease's post-renderers as Flux does: one Kustomize build each, in order. */
final class PostRendering {
  private final Kustomize kustomize;

  PostRendering(Map<String, String> environment) {
    this.kustomize = new Kustomize(environment);
  }

  RenderedChart apply(RenderedChart input, Installation.PostRenderers renderers, Position at) {
    List<RenderedObject> bypassing = new ArrayList<>();
    Map<List<String>, RenderedObject> passed = new LinkedHashMap<>();
    StringBuilder documents = new StringBuilder();
    for (RenderedObject object : input.objects().values()) {
      if (object.isHook() && !renderers.seeHooks()) {
        bypassing.add(object);
      } else {
        passed.put(object.identity(), object);
        documents.append("\n---\n").append(object.text());
      }
    }
    // A patch without a target fails if its object is absent.
    input.definitions().forEach(text -> documents.append("\n---\n").append(text));
    String text = documents.toString();
    for (Map<String, Object> kustomization : renderers.kustomizations()) {
      text = kustomize.postRender(text, kustomization, at);
    }
    Map<List<String>, Node> built = new LinkedHashMap<>();
    for (RenderedObject object : RenderedChart.read("a post-renderer", text)) {
      if (!object.node().get("kind").text().equals("CustomResourceDefinition")) {
        built.put(object.identity(), object.node());
      }
    }
    // Kustomize sorts, and drops the comments that name each object's template.
    List<RenderedObject> objects = new ArrayList<>();
    passed.forEach(
        (identity, object) -> {
          Node node = built.remove(identity);
          if (node != null) {
            objects.add(new RenderedObject(object.template(), node, ""));
          }
        });
    built
        .values()
        .forEach(renamed -> objects.add(new RenderedObject("a post-renderer", renamed, "")));
    objects.addAll(bypassing);
    return RenderedChart.of(objects, input.definitions(), input.placedOtherwise());
  }
}
