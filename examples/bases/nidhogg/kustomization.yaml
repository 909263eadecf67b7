# Shaped like nidhogg's own manifests, without their RBAC. berth fills in config.json.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - nidhogg.yaml
