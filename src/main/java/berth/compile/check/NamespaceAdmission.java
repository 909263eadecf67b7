package berth.compile.check;

import berth.diagnostic.Position;
import berth.model.policy.KubernetesShapes;
import berth.model.scheduling.AdmittedPod;
import berth.model.scheduling.AdmittedPod.Rejection;
import berth.model.scheduling.Selection;
import berth.model.scheduling.Setting;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Taint;
import berth.model.scheduling.Toleration;
import berth.yaml.Node;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** What the two admission plugins that read a namespace's annotations do to its pods. */
record NamespaceAdmission(String name, Node annotations) {
  static final String SELECTOR_PLUGIN = "PodNodeSelector";
  static final String TOLERATION_PLUGIN = "PodTolerationRestriction";

  private static final String PREFIX = "scheduler.alpha.kubernetes.io/";
  private static final String SELECTOR = "node-selector";
  private static final String DEFAULTS = "defaultTolerations";
  private static final String ALLOWED = "tolerationsWhitelist";

  static Optional<NamespaceAdmission> of(String name, DeployedObjects objects) {
    for (DeployedObjects.Deployed namespace : objects.ofKind("", "Namespace")) {
      if (namespace.manifest().name().equals(name)) {
        NamespaceAdmission found =
            new NamespaceAdmission(name, namespace.node().get("metadata", "annotations"));
        if (!found.plugins().isEmpty()) {
          return Optional.of(found);
        }
      }
    }
    return Optional.empty();
  }

  /** The plugins that find something to do here. */
  List<String> plugins() {
    List<String> plugins = new ArrayList<>();
    if (!text(SELECTOR).isEmpty()) {
      plugins.add(SELECTOR_PLUGIN);
    }
    if (!text(DEFAULTS).isEmpty() || !text(ALLOWED).isEmpty()) {
      plugins.add(TOLERATION_PLUGIN);
    }
    return plugins;
  }

  AdmittedPod addSelector(AdmittedPod pod) {
    List<SourcedSetting> labels = new ArrayList<>();
    for (String pair : text(SELECTOR).split(",", -1)) {
      String[] sides = pair.split("=", -1);
      if (sides.length != 2
          || !KubernetesShapes.LABEL_KEY.accepts(sides[0].strip())
          || !KubernetesShapes.LABEL_VALUE.accepts(sides[1].strip())) {
        return unreadable(pod, SELECTOR, "Write it as `key=value,key=value`.");
      }
      labels.add(sourced(new Selection(sides[0].strip(), sides[1].strip()), SELECTOR));
    }
    return pod.adding(labels);
  }

  AdmittedPod addTolerations(AdmittedPod pod) {
    AdmittedPod result = withList(pod, DEFAULTS, pod::adding);
    return pod.pod().spec().filter(NamespaceAdmission::reservesAnything).isEmpty()
        ? result
        : result.adding(
            List.of(
                new SourcedSetting(
                    Toleration.exists("node.kubernetes.io/memory-pressure", Taint.NO_SCHEDULE),
                    TOLERATION_PLUGIN,
                    annotations.position())));
  }

  AdmittedPod restrictTolerations(AdmittedPod pod) {
    return withList(pod, ALLOWED, pod::allowingOnly);
  }

  /** Whether its quality of service is better than BestEffort. */
  private static boolean reservesAnything(Node spec) {
    List<Node> holders = new ArrayList<>(List.of(spec));
    holders.addAll(spec.get("containers").items());
    holders.addAll(spec.get("initContainers").items());
    return holders.stream()
        .flatMap(
            holder ->
                Stream.of(holder.get("resources", "requests"), holder.get("resources", "limits")))
        .flatMap(amounts -> Stream.of(amounts.get("cpu"), amounts.get("memory")))
        .anyMatch(amount -> amount.text().matches("[+0.]*[1-9].*"));
  }

  private AdmittedPod withList(
      AdmittedPod pod, String annotation, Function<List<SourcedSetting>, AdmittedPod> step) {
    List<SourcedSetting> list = new ArrayList<>();
    if (text(annotation).isEmpty() || text(annotation).equals("null")) {
      return pod;
    }
    String remedy = "Write it as a JSON list of tolerations.";
    try (JsonParser json = new JsonFactory().createParser(text(annotation))) {
      boolean isList = json.nextToken() == JsonToken.START_ARRAY;
      while (isList && json.nextToken() == JsonToken.START_OBJECT) {
        list.add(sourced(toleration(json), annotation));
      }
      return json.currentToken() == JsonToken.END_ARRAY && json.nextToken() == null
          ? step.apply(list)
          : unreadable(pod, annotation, remedy);
    } catch (IOException e) {
      return unreadable(pod, annotation, remedy);
    }
  }

  /** The plugin takes field names in any case. */
  private static Toleration toleration(JsonParser json) throws IOException {
    Map<String, String> fields = new HashMap<>();
    Long seconds = null;
    while (json.nextToken() == JsonToken.FIELD_NAME) {
      String field = json.currentName().toLowerCase(Locale.ROOT);
      if (json.nextToken() != JsonToken.VALUE_NULL && field.equals("tolerationseconds")) {
        seconds = json.getLongValue();
      }
      fields.put(field, json.getValueAsString(""));
      json.skipChildren();
    }
    return new Toleration(
        fields.getOrDefault("key", ""),
        fields.getOrDefault("operator", ""),
        fields.getOrDefault("value", ""),
        fields.getOrDefault("effect", ""),
        seconds);
  }

  /** Text that the sync has yet to fill in may well be readable by then. */
  private AdmittedPod unreadable(AdmittedPod pod, String annotation, String remedy) {
    return isUnfilled()
        ? pod
        : pod.rejected(
            new Rejection(origin(annotation) + " cannot be read", position(annotation), remedy));
  }

  /** Whether an annotation has a variable for Flux to substitute. */
  boolean isUnfilled() {
    return (text(SELECTOR) + text(DEFAULTS) + text(ALLOWED)).contains("${");
  }

  private SourcedSetting sourced(Setting setting, String annotation) {
    return new SourcedSetting(setting, origin(annotation), position(annotation));
  }

  private String origin(String annotation) {
    return "the `" + annotation + "` of Namespace " + name;
  }

  private Position position(String annotation) {
    return annotations.positionOf(PREFIX + annotation);
  }

  private String text(String annotation) {
    return annotations.get(PREFIX + annotation).text();
  }
}
