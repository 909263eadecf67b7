package berth.publish;

/** Something that publishing refuses unless it is told otherwise. */
public enum Permission {
  /** Remove overlays that the target branch has. */
  PRUNE,
  /** Push overlays that were compiled from uncommitted files. */
  UNCOMMITTED,
  /** Carry a base that holds a plaintext Secret into another repository. */
  SECRETS
}
