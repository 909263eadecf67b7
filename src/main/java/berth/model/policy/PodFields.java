package berth.model.policy;

import berth.model.scheduling.Setting;
import berth.model.scheduling.SourcedSetting;
import berth.yaml.Node;
import berth.yaml.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Where an object, or a chart's values, keep one pod's placement. Some have no such field. */
public record PodFields(
    Optional<Pointer> tolerations, Optional<Pointer> nodeSelector, Optional<Pointer> nodeAffinity) {

  /** As in a pod's spec, and as most charts have it. */
  public static final PodFields STANDARD =
      new PodFields(
          Optional.of(Pointer.of("tolerations")),
          Optional.of(Pointer.of("nodeSelector")),
          Optional.of(Pointer.of("affinity", "nodeAffinity")));

  public PodFields under(Pointer parent) {
    return new PodFields(
        tolerations.map(parent::then),
        nodeSelector.map(parent::then),
        nodeAffinity.map(parent::then));
  }

  public Optional<Pointer> holding(Setting.Field field) {
    return switch (field) {
      case TOLERATION -> tolerations;
      case NODE_SELECTOR -> nodeSelector;
      case REQUIRED_AFFINITY, PREFERRED_AFFINITY -> nodeAffinity;
    };
  }

  public List<Pointer> all() {
    List<Pointer> pointers = new ArrayList<>();
    tolerations.ifPresent(pointers::add);
    nodeSelector.ifPresent(pointers::add);
    nodeAffinity.ifPresent(pointers::add);
    return pointers;
  }

  /** What the document says in these fields. */
  public List<SourcedSetting> read(Node document) {
    return SourcedSetting.readAll(
        in(document, tolerations),
        in(document, nodeSelector),
        in(document, nodeAffinity),
        SourcedSetting.BASE);
  }

  private static Node in(Node document, Optional<Pointer> field) {
    return field.isPresent() ? document.at(field.get()) : new Node.Missing(document.position());
  }
}
