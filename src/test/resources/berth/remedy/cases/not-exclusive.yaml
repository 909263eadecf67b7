covers: [Exclusivity apps]
code: not-exclusive
paste: "- {apps"
base: |
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: cni}
  spec: {template: {spec: {tolerations: [{operator: Exists}]}}}
  ---
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: logs}
  spec: {template: {spec: {tolerations: [{operator: Exists}]}}}
region: |
  apps: {app: {base: bases/app}, hub: {base: bases/jupyterhub, namespace: jhub}}
  prePuller:
    extraTolerations: [{key: nidhogg.uswitch.com/jhub.continuous-image-puller, operator: Exists}]
    alsoTolerated:
      #PASTE
built:
  app:
    DaemonSet/cni: {/spec/template/spec/tolerations: [{operator: Exists}]}
    DaemonSet/logs: {/spec/template/spec/tolerations: [{operator: Exists}]}
