covers: [KubernetesShapes operator]
code: invalid-value
paste: "operator: "
base: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec: {template: {spec: {containers: [{name: web}]}}}
region: |
  apps: {app: {base: bases/app}}
  tolerations:
    - key: spot
      value: cheap
      operator: Exists #BEFORE
      #PASTE
built:
  app:
    Deployment/web: {/spec/template/spec/tolerations: [{key: spot, operator: Equal, value: cheap}]}
