covers: [Crowding strategy]
code: rollout-stalls
paste: "strategy"
base: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    template: {spec: {containers: [{ports: [{containerPort: 80, hostPort: 80}]}]}}
    #PASTE
region: |
  apps: {app: {base: bases/app}}
  pools: {core: {labels: {pool: core}, maxNodes: 1}}
built:
  app:
    Deployment/web: {/spec/strategy/rollingUpdate/maxUnavailable: 1}
