# Pieces of YAML in messages that have no file in cases/, by reason.
Names or describes a field, and is nothing to paste:
  - Drafter optional
  - Place key
  - PoolChecks pools
  - Shape override
  - WithoutStatus status
  - WorkloadKind containers
Takes the place of text that the user wrote:
  - KubernetesShapes operator
  - PolicyReader apiVersion
  - PolicyReader kind
Is one step of several, or part of a rule that the user completes:
  - Exclusivity name
  - GateChecks match
  - GateChecks override
  - GateKeys prePuller.gate
  - GateSelector gated
  - HiddenValues releases
  - Install onlyInlinePlacement
  - ListedTaints gated
  - ListedTaints match
  - NidhoggGate gate.keepDaemonSets
  - NidhoggGate gated
  - PrePuller match
Is about a chart's values, which only rendering the chart can judge:
  - OpaqueRelease chart
  - OpaqueRelease pods
  - OpaqueRelease releases
  - SelectorSchema onyxia
  - UserValues matchNodePurpose
  - UserValues scheduling.userPlaceholder.enabled
  - ValueSchemas api.schemas.enabled
