apiVersion: v2
name: habits
version: 1.2.0
description: A test chart in which each pod takes its placement in another way that real charts have.
dependencies:
  - {name: store, alias: cache, version: 0.1.0, condition: cache.enabled}
