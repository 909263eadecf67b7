package berth.load.tree;

import berth.model.policy.App;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.StringUtils;

/** Names each app for its sync object, with the namespace or the kind where two would be alike. */
final class AppNames {
  private AppNames() {}

  static void assign(List<SyncNode> nodes, List<App> declared) {
    Set<String> taken = new HashSet<>(declared.stream().map(App::name).toList());
    List<SyncNode> left = nodes;
    List<Function<SyncNode, String>> ways =
        List.of(
            node -> node.object().name(),
            node -> node.namespace() + "-" + node.object().name(),
            SyncNode::key,
            node -> node.key() + "-" + DigestUtils.sha256Hex(node.key()).substring(0, 8));
    for (Function<SyncNode, String> way : ways) {
      Map<String, List<SyncNode>> byName =
          left.stream().collect(Collectors.groupingBy(way.andThen(AppNames::usable)));
      left = new ArrayList<>();
      for (Map.Entry<String, List<SyncNode>> group : byName.entrySet()) {
        if (group.getValue().size() == 1 && taken.add(group.getKey())) {
          group.getValue().get(0).name(group.getKey());
        } else {
          left.addAll(group.getValue());
        }
      }
    }
  }

  /** It may become a folder's name. */
  private static String usable(String name) {
    String plain = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9.]+|\\.{2,}", "-");
    return StringUtils.defaultIfEmpty(
        StringUtils.strip(StringUtils.right(plain, 200), "-."), "app");
  }
}
