covers: [Obstacle extendedResourceToleration]
code: no-pool
paste: "extended"
base: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec: {template: {spec: {containers: [{resources: {limits: {example.com/gpu: 1}}}]}}}
region: |
  apps: {app: {base: bases/app}}
  pools: {p: {labels: {a: b}, taints: [{key: example.com/gpu, effect: NoSchedule}]}}
  #PASTE
built:
  app:
    Deployment/web: {/spec/template/spec/tolerations: null}
