package berth.compile.platform.dask;

import berth.compile.platform.Mounts;
import berth.diagnostic.Failure;
import berth.diagnostic.Position;
import berth.diagnostic.Source;
import berth.render.Manifests;
import berth.yaml.Node;
import berth.yaml.YamlReader;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/**
 * The gateway's Python config, as its chart writes it.
 *
 * @param values the chart's values that it holds; missing if berth cannot read them
 * @param code what the operator adds, in {@code extraConfig} and in extension modules
 */
record GatewayConfig(Node values, String code, Position holder) {
  private static final String FILE = "/etc/dask-gateway/dask_gateway_config.py";
  private static final String VALUES = "_PROPERTIES = json.loads(";

  /** The last statement of the chart's own. */
  private static final String END = "Unknown authenticator type";

  static GatewayConfig read(Mounts gateway, Manifests objects) {
    Position holder = gateway.owner().node().position();
    Optional<Mounts.ConfigFile> file =
        gateway.configFile(FILE, objects).filter(any -> gateway.commandLine().contains(FILE));
    String text = file.map(found -> found.content().text()).orElse("");
    if (file.isEmpty() || !text.contains(VALUES) || !text.contains(END)) {
      return new GatewayConfig(new Node.Missing(holder), "", holder);
    }
    Node configMap = file.get().configMap().node();
    Map<String, String> modules = configMap.get("data").textsByKey();
    modules.put(file.get().key(), StringUtils.substringAfter(text, END));
    String literal = StringUtils.substringBetween(text, VALUES, ")\n");
    return new GatewayConfig(
        parse(parse(StringUtils.defaultString(literal), holder).text(), holder),
        String.join("\n", modules.values()),
        configMap.position());
  }

  /** JSON and Go's quoted strings are both YAML. */
  private static Node parse(String text, Position holder) {
    try {
      return YamlReader.document(Source.derivedFrom(holder.file(), text));
    } catch (Failure edited) {
      return new Node.Missing(holder);
    }
  }
}
