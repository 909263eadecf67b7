covers: [KubernetesShapes effect]
code: invalid-value
paste: "effect"
base: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec: {template: {spec: {}}}
region: |
  apps: {app: {base: bases/app}}
  tolerations:
    - key: a
      tolerationSeconds: 5
      #PASTE
built:
  app:
    Deployment/web: {/spec/template/spec/tolerations: [{key: a, effect: NoExecute, tolerationSeconds: 5}]}
