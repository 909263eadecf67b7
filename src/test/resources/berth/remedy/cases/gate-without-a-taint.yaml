covers: [Gating prePuller]
code: invalid-gate
paste: "prePuller: "
region: |
  apps:
    hub: {base: bases/jupyterhub, namespace: jhub}
    nidhogg: {base: bases/nidhogg}
  pools:
    core: {labels: {pool: core}}
    users: {labels: {pool: users}, gated: true}
  #PASTE
built:
  hub:
    DaemonSet/continuous-image-puller: {/spec/template/spec/tolerations/1/key: nidhogg.uswitch.com/jhub.continuous-image-puller}
