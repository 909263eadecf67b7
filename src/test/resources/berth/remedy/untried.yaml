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
  - GateKeys prePuller.gate
  - GateSelector gated
  - HiddenValues releases
  - ListedTaints gated
  - ListedTaints match
  - NidhoggGate gated
  - NidhoggVersion gated
  - SelectorSchema exclude
  - StrippedTaints prePuller
  - UnmanagedGate prePuller
  - PrePuller match
Is about a chart's values, which only rendering the chart can judge:
  - OpaqueRelease chart
  - OpaqueRelease pods
  - OpaqueRelease releases
  - SelectorSchema onyxia
  - ValueSchemas api.schemas.enabled
Is pasted by a test in its own package:
  - Install onlyInlinePlacement
  - NidhoggGate prePuller
  - PullerRule name
  - UserValues matchNodePurpose
  - UserValues name
  - UserValues scheduling
