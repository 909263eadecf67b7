covers: [ListedTaints match]
code: invalid-gate
paste: "match: "
region: |
  apps:
    hub: {base: bases/jupyterhub, namespace: jhub}
  prePuller: {extraTolerations: [{key: spot, operator: Exists}]} #BEFORE
  pools:
    core: {labels: {pool: core}}
    spot: {labels: {pool: spot}, taints: [{key: spot, effect: NoSchedule}]}
  rules: #AFTER
    - name: pullers #AFTER
      #PASTE
      tolerations: [{key: spot, operator: Exists}] #AFTER
built:
  hub:
    DaemonSet/continuous-image-puller: {/spec/template/spec/tolerations/1/key: spot}
    StatefulSet/user-placeholder: {/spec/template/spec/tolerations/1: null}
