package berth.compile.platform.kinds;

import berth.model.policy.PodFields;
import berth.model.scheduling.Placement;
import berth.model.scheduling.Selection;
import berth.model.scheduling.Setting;
import berth.model.scheduling.SourcedSetting;
import berth.model.scheduling.Toleration;
import berth.render.Manifest;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Where a pod gets each field that its template leaves out.
 *
 * @param links the template, then those that it falls back on, nearest first
 * @param merges whether the second link is merged into the template, as Argo's defaults are
 */
record Lineage(List<Link> links, boolean merges) {
  record Link(Pointer podSpec, PodFields fields) {
    List<SourcedSetting> read(Node object, String key) {
      return Inheritance.under(key, fields.read(object));
    }

    /** An empty list or map counts as left out, and an empty affinity does not. */
    boolean sets(Node object, String key) {
      return !read(object, key).isEmpty()
          || (key.equals("affinity") && object.at(podSpec).get(key).isPresent());
    }
  }

  /**
   * One for each way to run the template. Argo tries the template with {@code templateDefaults}
   * merged in, then the steps or DAG that calls it, then the workflow.
   */
  static List<Lineage> of(Manifest manifest, Link own, PodSlot parent) {
    List<Link> links = new ArrayList<>(List.of(own));
    for (Optional<PodSlot> from = Optional.of(parent);
        from.isPresent();
        from = from.get().parent()) {
      links.add(new Link(from.get().podSpec(), from.get().fields()));
    }
    if (!manifest.group().equals("argoproj.io")) {
      return List.of(new Lineage(links, false));
    }
    boolean merges = parent.parent().isPresent();
    int last = links.size() - 1;
    List<Lineage> all = new ArrayList<>();
    for (Pointer caller : callers(manifest.node(), links.get(last).podSpec(), own.podSpec())) {
      List<Link> called = new ArrayList<>(links);
      called.add(last, new Link(caller, PodFields.STANDARD.under(caller)));
      all.add(new Lineage(called, merges));
    }
    if (all.isEmpty() || isRunByTheWorkflow(manifest.node(), links.get(last).podSpec(), own)) {
      all.add(new Lineage(links, merges));
    }
    return all;
  }

  static Lineage alone(PodSlot slot) {
    return new Lineage(List.of(new Link(slot.podSpec(), slot.fields())), false);
  }

  private static boolean isRunByTheWorkflow(Node object, Pointer workflow, Link own) {
    String name = object.at(own.podSpec()).get("name").text();
    Node spec = object.at(workflow);
    return !name.isEmpty()
        && (spec.get("entrypoint").text().equals(name)
            || spec.get("onExit").text().equals(name)
            || isHook(spec, name));
  }

  private static boolean isHook(Node holder, String name) {
    return holder.get("hooks").fields().values().stream()
        .anyMatch(hook -> hook.get("template").text().equals(name));
  }

  /** Who runs the template in this way, for a message. */
  String caller(Node object) {
    Node caller = links.size() > 2 ? object.at(links.get(links.size() - 2).podSpec()) : object;
    return calls(caller) ? "the template " + caller.get("name").text() : "the workflow itself";
  }

  /** Whether the template only calls others. */
  static boolean calls(Node template) {
    return template.get("steps").isPresent() || template.get("dag").isPresent();
  }

  private static List<Pointer> callers(Node object, Pointer workflow, Pointer template) {
    List<Pointer> callers = new ArrayList<>();
    if (calls(object.at(template))) {
      return callers;
    }
    String name = object.at(template).get("name").text();
    List<Node> templates = object.at(workflow).get("templates").items();
    for (int i = 0; i < templates.size(); i++) {
      Pointer at = workflow.then("templates", Integer.toString(i));
      List<Node> tasks = Workflows.tasksOf(templates.get(i));
      boolean inline = template.startsWith(at) && !template.equals(at);
      if (inline
          || (!name.isEmpty()
              && tasks.stream().anyMatch(task -> task.get("template").text().equals(name)))) {
        callers.add(at);
      }
    }
    return callers;
  }

  Link own() {
    return links.get(0);
  }

  /** What the pod has in this field besides the template's own. */
  List<SourcedSetting> inherited(Node object, String key) {
    if (!own().sets(object, key)) {
      return source(object, key).map(link -> link.read(object, key)).orElse(List.of());
    }
    List<Object> taken =
        own().read(object, key).stream().map(one -> mergeKey(one.setting())).toList();
    return merges
        ? links.get(1).read(object, key).stream()
            .filter(one -> !taken.contains(mergeKey(one.setting())))
            .toList()
        : List.of();
  }

  Optional<Link> source(Node object, String key) {
    return links.stream().filter(link -> link.sets(object, key)).findFirst();
  }

  Placement placement(Node object, String key) {
    return SourcedSetting.placement(own().read(object, key))
        .with(SourcedSetting.settings(inherited(object, key)));
  }

  Placement placement(Node object) {
    Placement all = Placement.NONE;
    for (String key : Inheritance.KEYS) {
      all = all.with(placement(object, key).settings());
    }
    return all;
  }

  /** Argo merges tolerations and selectors by key, and takes each sort of affinity whole. */
  static Object mergeKey(Setting setting) {
    if (setting instanceof Toleration toleration) {
      return List.of(setting.field(), toleration.key());
    }
    return setting instanceof Selection selection
        ? List.of(setting.field(), selection.key())
        : setting.field();
  }
}
