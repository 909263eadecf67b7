package berth.compile.platform;

import berth.compile.patch.Patch;
import berth.render.Manifest;
import berth.render.Manifests;
import berth.render.ObjectData;
import berth.yaml.Node;
import berth.yaml.Nodes;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The files that one container of a Deployment or StatefulSet sees. */
public record Mounts(Manifest owner, int index) {
  private static final Pointer POD = Pointer.of("spec", "template", "spec");

  /** A file that comes from a key of a ConfigMap in the base. */
  public record ConfigFile(Manifest configMap, String key) {
    public Pointer path() {
      return Pointer.of("data", key);
    }

    public Node content() {
      return configMap.node().at(path());
    }
  }

  /** The first container that passes the test. */
  public static Optional<Mounts> find(Manifest owner, Predicate<Node> test) {
    List<Node> containers = owner.node().at(POD).get("containers").items();
    for (int i = 0; i < containers.size(); i++) {
      if (test.test(containers.get(i))) {
        return Optional.of(new Mounts(owner, i));
      }
    }
    return Optional.empty();
  }

  /** Of each Deployment, the first container that passes the test. */
  public static List<Mounts> inDeployments(Manifests objects, Predicate<Node> test) {
    List<Mounts> found = new ArrayList<>();
    for (Manifest object : objects.all()) {
      if (object.is("apps", "Deployment")) {
        find(object, test).ifPresent(found::add);
      }
    }
    return found;
  }

  /** The first container whose image has this name, in any registry and version. */
  public static Optional<Mounts> ofImage(Manifest owner, String name) {
    return find(owner, container -> runsImage(container, name));
  }

  public static boolean runsImage(Node container, String name) {
    String image = "/" + container.get("image").text() + ":";
    return image.contains("/" + name + ":") || image.contains("/" + name + "@");
  }

  public Pointer containerPath() {
    return POD.then("containers", Integer.toString(index));
  }

  public Node container() {
    return owner.node().at(containerPath());
  }

  /** The container's command, followed by its arguments. */
  public List<String> commandLine() {
    return commandLine(container());
  }

  public static List<String> commandLine(Node container) {
    List<String> words = new ArrayList<>(container.get("command").texts());
    words.addAll(container.get("args").texts());
    return words;
  }

  public List<Node> all() {
    return container().get("volumeMounts").items();
  }

  public static String pathOf(Node mount) {
    return normalized(mount.get("mountPath").text());
  }

  /** Without doubled slashes, or one at the end. */
  public static String normalized(String path) {
    String single = path.replace("//", "/");
    return single.endsWith("/") ? single.substring(0, single.length() - 1) : single;
  }

  public Node volumeOf(Node mount) {
    for (Node volume : owner.node().at(POD).get("volumes").items()) {
      if (volume.get("name").text().equals(mount.get("name").text())) {
        return volume;
      }
    }
    return new Node.Missing(mount.position());
  }

  /** The mount that provides this path: the file's own, or that of its nearest folder. */
  public Optional<Node> providing(String path) {
    Node nearest = null;
    for (Node mount : all()) {
      if ((path + "/").startsWith(pathOf(mount) + "/")
          && (nearest == null || pathOf(mount).length() > pathOf(nearest).length())) {
        nearest = mount;
      }
    }
    return Optional.ofNullable(nearest);
  }

  public Optional<ConfigFile> configFile(String path, Manifests objects) {
    return file(path, objects, "ConfigMap", "configMap", "name")
        .filter(file -> file.content().isPresent());
  }

  /** The text of a file that comes from a Secret. Empty if that is absent or encrypted. */
  public Optional<String> secretFile(String path, Manifests objects) {
    return file(path, objects, "Secret", "secret", "secretName")
        .flatMap(file -> ObjectData.text(file.configMap().node(), file.key()));
  }

  private Optional<ConfigFile> file(
      String path, Manifests objects, String kind, String volumeField, String nameField) {
    return providing(path)
        .flatMap(
            mount -> {
              Node source = volumeOf(mount).get(volumeField);
              String inVolume =
                  (mount.get("subPath").text() + path.substring(pathOf(mount).length()))
                      .replaceFirst("^/", "");
              String key =
                  source.get("items").items().stream()
                      .filter(item -> item.get("path").text().equals(inVolume))
                      .map(item -> item.get("key").text())
                      .findFirst()
                      .orElse(inVolume);
              return objects
                  .find(kind, source.get(nameField).text(), owner)
                  .map(found -> new ConfigFile(found, key));
            });
  }

  /**
   * Mounts keys of a generated ConfigMap as single files, by path, in place of any mount that is at
   * that path.
   */
  public void mount(Patch patch, String volume, String configMap, Map<String, String> keysByPath) {
    Pointer list = containerPath().then("volumeMounts");
    patch.expect(containerPath().then("name"));
    patch.append(
        POD.then("volumes"),
        List.of(Nodes.map("name", volume, "configMap", Nodes.map("name", configMap))));
    keysByPath.forEach(
        (path, key) -> {
          Object mount =
              Nodes.map("name", volume, "mountPath", path, "subPath", key, "readOnly", true);
          Optional<Node> taken = providing(path).filter(old -> pathOf(old).equals(path));
          if (taken.isPresent()) {
            patch.put(list.then(Integer.toString(all().indexOf(taken.get()))), mount);
          } else {
            patch.append(list, List.of(mount));
          }
        });
  }
}
