covers: [StartedPod exclude]
code: hidden-values
paste: "exclude"
base: |
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: binder}
  spec: {template: {spec: {containers: [{name: binder, image: "jupyterhub/k8s-binderhub:1"}]}}}
region: |
  apps: {app: {base: bases/app}}
  rules:
    - name: all
      nodeSelector: {pool: a}
      #PASTE
built:
  app:
    Deployment/binder: {/spec/template/spec/nodeSelector: {pool: a}}
