package berth.render;

import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One object, as Kustomize or Helm builds it. */
public final class Manifest {
  /** A name and a namespace as a patch's target sees them, for which none is {@code default}. */
  public record Address(String name, String namespace) {
    public static Address of(Node metadata) {
      return new Address(metadata.get("name").text(), metadata.get("namespace").textOr("default"));
    }
  }

  private final Node node;
  private final String group;
  private final String kind;
  private final String namespace;
  private final String type;
  private final String id;
  private final Address current;
  private final Address original;
  private final List<Pointer> fragile;
  private final String template;

  public Manifest(Node node, Address current, Address original, List<Pointer> fragile) {
    this(node, current, original, fragile, "");
  }

  private Manifest(
      Node node, Address current, Address original, List<Pointer> fragile, String template) {
    this.template = template;
    String apiVersion = node.get("apiVersion").text();
    this.node = node;
    this.group = apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
    this.kind = node.get("kind").text();
    this.namespace = node.get("metadata").get("namespace").text();
    this.type = group + "/" + kind;
    this.id = type + "/" + node.get("metadata").get("name").text();
    this.current = current;
    this.original = original;
    this.fragile = fragile;
  }

  /** An object that no kustomization has renamed or moved. */
  public static Manifest unmoved(Node node, List<Pointer> fragile) {
    Address address = Address.of(node.get("metadata"));
    return new Manifest(node, address, address, fragile);
  }

  /** An object that a chart's template makes. */
  public static Manifest rendered(Node node, String template) {
    Address address = Address.of(node.get("metadata"));
    return new Manifest(node, address, address, List.of(), template);
  }

  /** Such as {@code parent/charts/child/templates/job.yaml}; empty for an object of a base. */
  public String template() {
    return template;
  }

  public Node node() {
    return node;
  }

  public String group() {
    return group;
  }

  public String kind() {
    return kind;
  }

  /** Its group and kind, as {@code apps/Deployment}. */
  public String type() {
    return type;
  }

  /** Tells it from the other objects of its namespace. */
  public String id() {
    return id;
  }

  public boolean is(String group, String kind) {
    return kind().equals(kind) && this.group.equals(group);
  }

  public String name() {
    return node.get("metadata").get("name").text();
  }

  /** Empty when the object has none. */
  public String namespace() {
    return namespace;
  }

  /** The object's labels, overlaid with those of one of its pod templates. */
  public Map<String, String> labelsWith(Node podLabels) {
    Map<String, String> labels = new TreeMap<>(node.get("metadata", "labels").textsByKey());
    labels.putAll(podLabels.textsByKey());
    return labels;
  }

  /** Where an overlay's patch finds it. A generated name has no hash yet. */
  public Address current() {
    return current;
  }

  /** What it was called in its source file. Targets match this too. */
  public Address original() {
    return original;
  }

  /** Values that any JSON patch of this object might change in passing. */
  public List<Pointer> fragile() {
    return fragile;
  }

  @Override
  public String toString() {
    return kind() + "/" + name();
  }
}
