# The chart's defaults that bear on where its pods run.
prePuller:
  hook: {enabled: true}
  continuous: {enabled: true}
proxy:
  https: {enabled: false, type: letsencrypt}
scheduling:
  userScheduler: {enabled: true}
  userPlaceholder: {enabled: true, replicas: 0}
  corePods:
    nodeAffinity: {matchNodePurpose: prefer}
    tolerations:
      - {key: hub.jupyter.org/dedicated, operator: Equal, value: core, effect: NoSchedule}
      - {key: hub.jupyter.org_dedicated, operator: Equal, value: core, effect: NoSchedule}
  userPods:
    nodeAffinity: {matchNodePurpose: prefer}
    tolerations:
      - {key: hub.jupyter.org/dedicated, operator: Equal, value: user, effect: NoSchedule}
      - {key: hub.jupyter.org_dedicated, operator: Equal, value: user, effect: NoSchedule}
singleuser:
  memory: {guarantee: 1G}
  cloudMetadata: {blockWithIptables: true}
  storage: {type: dynamic}
