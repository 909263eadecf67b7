# Pieces of YAML in messages that have no file in cases/, by reason.
Names or describes a field, and is nothing to paste:
  - Drafter optional
  - GateKeys prePuller.gate
  - Place key
  - PoolChecks pools
  - Shape override
  - ValueSchemas api.schemas.enabled
  - WithoutStatus status
  - WorkloadKind containers
Is about a chart's values, which only rendering the chart can judge:
  - HiddenValues releases
  - OpaqueRelease chart
  - OpaqueRelease pods
  - OpaqueRelease releases
Is pasted by a test in its own package:
  - Exclusivity name
  - Install onlyInlinePlacement
  - NidhoggGate prePuller
  - PullerRule name
  - SelectorSchema exclude
  - SelectorSchema onyxia
  - StrippedTaints prePuller
  - UnmanagedGate prePuller
  - UserValues matchNodePurpose
  - UserValues name
  - UserValues scheduling
