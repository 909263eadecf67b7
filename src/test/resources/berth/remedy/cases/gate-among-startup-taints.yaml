covers: [NodeStartup gated]
code: agent-needed
paste: "gated: "
region: |
  apps:
    hub: {base: bases/jupyterhub, namespace: jhub}
    nidhogg: {base: bases/nidhogg}
  prePuller: {gate: nidhogg}
  pools:
    core: {labels: {pool: core}}
    big: {labels: {pool: big}, gated: true}
    users:
      labels: {pool: users}
      startupTaints: [{key: nidhogg.uswitch.com/jhub.continuous-image-puller, effect: NoSchedule}]
      #PASTE
built:
  hub:
    DaemonSet/continuous-image-puller: {/spec/template/spec/tolerations/1/key: nidhogg.uswitch.com/jhub.continuous-image-puller}
