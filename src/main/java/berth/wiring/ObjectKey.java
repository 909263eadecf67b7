package berth.wiring;

import berth.yaml.Node;

/** Names one object in every build of its folder. */
record ObjectKey(String apiVersion, String kind, String namespace, String name) {
  static ObjectKey of(Node object) {
    return new ObjectKey(
        object.get("apiVersion").text(),
        object.get("kind").text(),
        object.get("metadata", "namespace").text(),
        object.get("metadata", "name").text());
  }

  ObjectKey named(String other) {
    return new ObjectKey(apiVersion, kind, namespace, other);
  }

  @Override
  public String toString() {
    return kind + "/" + name;
  }
}
