hub: &core {tolerations: [], nodeSelector: {}, extraPodSpec: {}}
proxy: {chp: *core}
singleuser:
  nodeSelector: {}
  extraTolerations: []
  extraNodeAffinity: {required: [], preferred: []}
prePuller:
  extraTolerations: []
  hook: {enabled: true, <<: *core}
  continuous: {enabled: true}
scheduling:
  userScheduler: {enabled: true, <<: *core}
  userPlaceholder: {enabled: true}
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
