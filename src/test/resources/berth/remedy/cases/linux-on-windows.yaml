covers: [WrongNodeKinds nodeSelector]
code: wrong-node-kind
paste: "nodeSelector"
base: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec: {template: {spec: {containers: []}}}
region: |
  apps: {app: {base: bases/app}}
  pools: {core: {labels: {kubernetes.io/os: linux}}, win: {labels: {kubernetes.io/os: windows}}}
  rules: #AFTER
    - name: linux #AFTER
      #PASTE
built:
  app:
    Deployment/web: {/spec/template/spec/nodeSelector: {kubernetes.io/os: linux}}
