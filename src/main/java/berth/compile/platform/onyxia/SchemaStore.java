package berth.compile.platform.onyxia;

import berth.compile.platform.Delivery;
import berth.compile.resolve.Placed;
import berth.yaml.Node;
import java.util.List;
import java.util.Map;

/** Where an instance keeps its schema overrides. */
interface SchemaStore {
  /** The operator's own overrides of the placement schemas, each as the string that holds it. */
  Map<SchemaFile, Node> existing();

  OnyxiaVersions versions();

  /** Puts these in, keeps all others, and has the API restart, as it reads them only at start. */
  void write(Map<SchemaFile, String> schemas, List<Placed> services, Delivery delivery);
}
