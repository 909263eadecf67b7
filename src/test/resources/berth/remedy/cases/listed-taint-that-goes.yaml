covers: [ListedTaints gated]
code: invalid-gate
paste: "gated: "
region: |
  apps:
    hub: {base: bases/jupyterhub, namespace: jhub}
  prePuller: {extraTolerations: [{key: cold, operator: Exists}]}
  pools:
    core: {labels: {pool: core}}
    users:
      labels: {pool: users}
      taints: [{key: cold, effect: NoSchedule}] #BEFORE
      #PASTE
built:
  hub:
    DaemonSet/continuous-image-puller: {/spec/template/spec/tolerations/1/key: cold}
