package berth.compile.platform;

import berth.compile.patch.Edits;
import berth.compile.resolve.Gate;
import berth.compile.resolve.Gating;
import berth.compile.resolve.Placed;
import berth.model.scheduling.Verdict;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A controller that keeps a taint on new nodes until a puller is ready there. */
public interface Gatekeeper {
  List<Gate> gates();

  /**
   * Configures the controller through the edits of its app. Where the region does not deploy it,
   * returns its configuration instead, as YAML values by file name.
   */
  Map<String, Object> configure(
      Gating gating,
      List<Placed> placed,
      Function<Placed, List<Verdict>> judge,
      Function<String, Edits> editsOfApp);
}
