resources:
  - namespace.yaml
  - cache.yaml
  - web.yaml
