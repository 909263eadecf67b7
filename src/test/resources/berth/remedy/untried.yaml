# Pieces of YAML in messages that have no file in cases/, by reason.
Names or describes a field, and is nothing to paste:
  - Drafter optional
  - Place key
  - PoolChecks pools
  - ReleaseReader render
  - Shape override
  - ValueSchemas api.schemas.enabled
  - WithoutStatus status
  - WorkloadKind containers
Is pasted by a test of that feature:
  - BuildEngines match
  - ChartPlacer postRenderStrategy
  - Exclusivity name
  - Helm render
  - HiddenValues releases
  - Install onlyInlinePlacement
  - NidhoggGate prePuller
  - PullerRule name
  - RegionEdits postRenderStrategy
  - RegionLoader render
  - ReleaseReader helm
  - SelectorSchema exclude
  - SelectorSchema onyxia
  - StrippedTaints prePuller
  - UnmanagedGate prePuller
  - UserValues matchNodePurpose
  - UserValues name
  - UserValues scheduling
  - ValueWriter helm
