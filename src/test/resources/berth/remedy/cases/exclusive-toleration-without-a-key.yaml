covers: [PrePuller match]
code: missing-field
paste: "match: "
region: |
  apps:
    hub: {base: bases/jupyterhub, namespace: jhub}
  prePuller: {extraTolerations: [{operator: Exists}]} #BEFORE
  rules: #AFTER
    - name: pullers #AFTER
      #PASTE
      tolerations: [{operator: Exists}] #AFTER
built:
  hub:
    DaemonSet/continuous-image-puller: {/spec/template/spec/tolerations/1: {operator: Exists}}
    StatefulSet/user-placeholder: {/spec/template/spec/tolerations/1: null}
