# PodCase describes the fields.
name: a class selects nodes whose taint nothing tolerates
pools:
  core: {labels: {pool: core}}
  sandbox: {labels: {pool: sandbox}, taints: [{key: sandbox, effect: NoSchedule}]}
objects:
  CASE: {apiVersion: node.k8s.io/v1, kind: RuntimeClass, handler: runsc, scheduling: {nodeSelector: {pool: sandbox}}}
workloads: {web: {pod: {runtimeClassName: CASE}}}
codes: [no-pool]
says: with nodeSelector pool=sandbox from RuntimeClass CASE
cluster: untolerated taint
cure: {objects: {CASE: {scheduling: {tolerations: [{key: sandbox, operator: Exists}]}}}}
---
name: a class and the pod select different values
pools: {core: {labels: {pool: core}}}
objects:
  CASE: {apiVersion: node.k8s.io/v1, kind: RuntimeClass, handler: runsc, scheduling: {nodeSelector: {pool: sandbox}}}
workloads: {web: {pod: {runtimeClassName: CASE, nodeSelector: {pool: core}}}}
codes: [invalid-pod]
says: its nodeSelector pool=core conflicts with pool=sandbox from RuntimeClass CASE
cluster: "conflict: runtimeClass.scheduling.nodeSelector"
cure: {objects: {CASE: {scheduling: {nodeSelector: {pool: core}}}}}
---
name: a class that the region does not hold may bring the toleration
pools: {core: {labels: {pool: core}, taints: [{key: sandbox, effect: NoSchedule}]}}
workloads: {web: {pod: {runtimeClassName: CASE}}}
codes: [unseen-placement]
says: what RuntimeClass CASE will add
cluster: not found
cure:
  objects:
    CASE: {apiVersion: node.k8s.io/v1, kind: RuntimeClass, handler: runsc, scheduling: {tolerations: [{key: sandbox}]}}
---
name: GKE has a class of its own
pools: {core: {labels: {cloud.google.com/gke-nodepool: core}}}
workloads: {web: {pod: {runtimeClassName: gvisor}}}
codes: [no-pool]
says: sandbox.gke.io/runtime=gvisor from GKE's RuntimeClass gvisor
cure:
  pools:
    sandbox: {labels: {sandbox.gke.io/runtime: gvisor}, taints: [{key: sandbox.gke.io/runtime, value: gvisor, effect: NoSchedule}]}
---
name: GKE lets a pod onto Arm nodes that asks for them
pools:
  arm:
    labels: {cloud.google.com/gke-nodepool: arm, kubernetes.io/arch: arm64}
    taints: [{key: kubernetes.io/arch, value: arm64, effect: NoSchedule}]
workloads: {web: {}}
codes: [no-pool]
says: taint kubernetes.io/arch=arm64:NoSchedule is not tolerated
cure: {workloads: {web: {pod: {nodeSelector: {kubernetes.io/arch: arm64}}}}}
---
name: GKE tolerates the taint of a requested resource
pools: {gpu: {labels: {pool: gpu}, taints: [{key: nvidia.com/gpu, value: present, effect: NoSchedule}]}}
workloads: {train: {pod: {containers: [{name: main, image: main, resources: {limits: {nvidia.com/gpu: 1}}}]}}}
codes: [no-pool]
says: extendedResourceToleration
cure: {pools: {gpu: {labels: {cloud.google.com/gke-accelerator: nvidia-l4}}}}
---
name: so does EKS
pools: {gpu: {labels: {pool: gpu}, taints: [{key: nvidia.com/gpu, value: present, effect: NoSchedule}]}}
workloads: {train: {pod: {containers: [{name: main, image: main, resources: {limits: {nvidia.com/gpu: 1}}}]}}}
codes: [no-pool]
says: extendedResourceToleration
cure: {pools: {gpu: {labels: {alpha.eksctl.io/nodegroup-name: gpu}}}}
---
name: a namespace's selector strands a DaemonSet's pods
pools: {core: {labels: {pool: core}}, team: {labels: {pool: team}}}
namespace: {node-selector: pool=team}
workloads: {agent: {kind: DaemonSet}}
codes: [agent-misses-pool]
says: its pods on core would stay Pending if PodNodeSelector is on
proved: true
cluster: didn't match Pod's node affinity/selector
cure: {workloads: {agent: {pod: {nodeSelector: {pool: team}}}}}
---
name: a namespace's selector conflicts, if the plugin is on
pools: {core: {labels: {pool: core}}, team: {labels: {pool: team}}}
namespace: {node-selector: pool=team}
workloads: {web: {pod: {nodeSelector: {pool: core}}}}
codes: [assumed-pool]
says: it may have no pool if the admission plugin PodNodeSelector is on
cluster: conflicts with its namespace node label selector
cure: {workloads: {web: {pod: {nodeSelector: null}}}}
---
name: default tolerations help only if the plugin is on, as it is on AKS
pools: {spot: {labels: {pool: spot}, taints: [{key: spot, effect: NoSchedule}]}}
namespace: {defaultTolerations: [{key: spot, operator: Exists}]}
workloads: {web: {}}
codes: [assumed-pool]
says: PodTolerationRestriction is off
cure: {pools: {spot: {labels: {kubernetes.azure.com/mode: user}}}}
---
name: a rule makes default tolerations hold either way
pools: {spot: {labels: {pool: spot}, taints: [{key: spot, effect: NoSchedule}]}}
namespace: {defaultTolerations: [{key: spot, operator: Exists}], node-selector: pool=spot}
workloads: {web: {}}
codes: [assumed-pool]
says: Send it by a rule
cure: {rules: [{name: all, pools: [spot]}]}
---
name: an allow-list lacks what Kubernetes adds
pools: {core: {labels: {kubernetes.azure.com/mode: user}}}
namespace: {tolerationsWhitelist: [{key: spot, operator: Exists}]}
workloads: {web: {}}
codes: [invalid-pod]
says: "does not allow the toleration of node.kubernetes.io/not-ready:NoExecute for 300s"
cluster: conflict with its namespace whitelist
cure: {namespace: {tolerationsWhitelist: [{operator: Exists, effect: NoExecute}]}}
---
name: default tolerations are YAML and not JSON
pools: {core: {labels: {kubernetes.azure.com/mode: user}}}
namespace: {defaultTolerations: "[{key: spot}]"}
workloads: {web: {}}
codes: [invalid-pod]
says: cannot be read
cluster: invalid character
cure: {namespace: {defaultTolerations: [{key: spot}]}}
---
name: a toleration has neither a key nor Exists
pools: {core: {labels: {pool: core}}}
workloads: {web: {pod: {tolerations: [{effect: NoSchedule}]}}}
codes: [invalid-pod]
says: needs the operator Exists
cluster: operator must be Exists
cure: {workloads: {web: {pod: {tolerations: [{effect: NoSchedule, operator: Exists}]}}}}
---
name: a selector's value is not text
pools: {core: {labels: {gpu: "true"}}}
workloads: {web: {pod: {nodeSelector: {gpu: true}}}}
codes: [invalid-pod]
says: Put it in quotes
cluster: cannot unmarshal bool
cure: {workloads: {web: {pod: {nodeSelector: {gpu: "true"}}}}}
---
name: tolerations stand a level too high
pools: {core: {labels: {pool: core}}}
workloads: {web: {spec: {tolerations: [{operator: Exists}]}}}
codes: [ignored-placement]
says: Move it to `spec.template.spec.tolerations`.
cluster: unknown field
cure: {workloads: {web: {spec: null, pod: {tolerations: [{operator: Exists}]}}}}
---
name: a field is misspelt
pools: {core: {labels: {pool: core}}}
workloads: {web: {pod: {nodeSelecter: {pool: core}}}}
codes: [ignored-placement]
says: "`nodeSelector`"
cluster: unknown field
cure: {workloads: {web: {pod: {nodeSelecter: null, nodeSelector: {pool: core}}}}}
---
name: a named node evicts, and NoSchedule does not
pools:
  core: {labels: {kubernetes.io/hostname: CASE-a}}
  special: {labels: {kubernetes.io/hostname: CASE-b}, taints: [{key: special, effect: NoExecute}]}
workloads: {web: {kind: Pod, pod: {nodeName: CASE-b}}}
codes: [no-pool]
says: its nodeName CASE-b is in pool special
cluster: Marking for deletion
cure: {pools: {special: {taints: [{key: special, effect: NoSchedule}]}}}
---
name: the first toleration that matches is timed
pools: {core: {labels: {pool: core}, taints: [{key: own, effect: NoExecute}]}}
workloads:
  web: {kind: Pod, pod: {tolerations: [{key: own, effect: NoExecute, tolerationSeconds: 1}, {operator: Exists}]}}
codes: [timed-toleration]
says: evicted after 1s
cluster: Marking for deletion
cure:
  workloads:
    web: {pod: {tolerations: [{operator: Exists}, {key: own, effect: NoExecute, tolerationSeconds: 1}]}}
---
name: a misspelt system does not make a DaemonSet idle
pools: {core: {labels: {kubernetes.io/os: linux}}}
workloads: {node: {kind: DaemonSet, pod: {nodeSelector: {kubernetes.io/os: windws}}}}
codes: [no-pool]
says: windws
cure: {workloads: {node: {pod: {nodeSelector: {kubernetes.io/os: windows}}}}}
---
name: a Linux pod lands on Windows
pools: {core: {labels: {kubernetes.io/os: linux}}, win: {labels: {kubernetes.io/os: windows}}}
workloads: {agent: {kind: DaemonSet}}
codes: [wrong-node-kind]
says: nothing keeps it off the Windows nodes of win
cluster: node=CASE-win0
cure: {workloads: {agent: {pod: {nodeSelector: {kubernetes.io/os: linux}}}}}
---
name: a pod that says it is for Windows lands on Linux
pools: {core: {labels: {kubernetes.io/os: linux}}, win: {labels: {kubernetes.io/os: windows}}}
workloads: {agent: {kind: DaemonSet, pod: {os: {name: windows}}}}
codes: [wrong-node-kind]
says: nothing keeps it off the Linux nodes of core
cluster: node=CASE-core0
cure: {workloads: {agent: {pod: {nodeSelector: {kubernetes.io/os: windows}}}}}
---
name: a DaemonSet that tolerates everything reaches Fargate
pools:
  core: {labels: {pool: core}}
  fargate:
    labels: {eks.amazonaws.com/compute-type: fargate}
    taints: [{key: eks.amazonaws.com/compute-type, value: fargate, effect: NoSchedule}]
workloads: {agent: {kind: DaemonSet, pod: {tolerations: [{operator: Exists}]}}}
codes: [wrong-node-kind]
says: Fargate runs no DaemonSets
proved: true
cluster: node=CASE-fargate0
cure: {workloads: {agent: {pod: {nodeSelector: {pool: core}}}}}
---
name: a volume is in another zone
pools: {core: {labels: {topology.kubernetes.io/zone: a}}}
objects:
  CASE:
    apiVersion: v1
    kind: PersistentVolume
    spec:
      capacity: {storage: 1Gi}
      accessModes: [ReadWriteOnce]
      local: {path: /mnt/data}
      nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [b]}]}]}}
  data:
    apiVersion: v1
    kind: PersistentVolumeClaim
    spec: {volumeName: CASE, storageClassName: "", accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
workloads: {db: {pod: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}}}
codes: [unreachable-volume]
says: PersistentVolume/CASE needs topology.kubernetes.io/zone=b
cluster: PersistentVolume's node affinity
cure: {pools: {core: {labels: {topology.kubernetes.io/zone: [a, b]}}}}
---
name: a class provisions in another zone, by its driver's label
pools: {core: {labels: {topology.kubernetes.io/zone: a}}}
objects:
  fast:
    apiVersion: storage.k8s.io/v1
    kind: StorageClass
    provisioner: ebs.csi.aws.com
    allowedTopologies: [{matchLabelExpressions: [{key: topology.ebs.csi.aws.com/zone, values: [b]}]}]
workloads: {db: {kind: StatefulSet, spec: {volumeClaimTemplates: [{metadata: {name: data}, spec: {storageClassName: fast}}]}}}
codes: [unreachable-volume]
says: pool core has topology.kubernetes.io/zone=a
cure: {pools: {core: {labels: {topology.kubernetes.io/zone: b}}}}
---
name: two DaemonSets share a host port on some nodes
pools: {core: {labels: {disk: [hdd, ssd]}}}
workloads:
  one: {kind: DaemonSet, pod: {nodeSelector: {disk: ssd}, containers: [{name: main, image: main, ports: [{containerPort: 1, hostPort: 9100}]}]}}
  two: {kind: DaemonSet, pod: {hostNetwork: true, containers: [{name: main, image: main, ports: [{containerPort: 9100}]}]}}
codes: [port-clash, port-clash]
says: takes 9100/TCP on core
cluster: free ports
bound: 2
cure: {workloads: {two: {pod: {nodeSelector: {disk: hdd}}}}}
---
name: a DaemonSet holds a pod's host port on all of its nodes
pools: {core: {labels: {pool: core}}, edge: {labels: {pool: edge}}}
workloads:
  agent: {kind: DaemonSet, pod: {containers: [{name: main, image: main, ports: [{containerPort: 80, hostPort: 80}]}]}}
  web: {pod: {nodeSelector: {pool: edge}, containers: [{name: main, image: main, ports: [{containerPort: 80, hostPort: 80}]}]}}
codes: [port-clash]
says: on every node that takes it
cluster: free ports
bound: 2
cure: {workloads: {agent: {pod: {nodeSelector: {pool: core}}}}}
---
name: more replicas with a host port than nodes
pools: {core: {labels: {pool: core}, maxNodes: 2}}
workloads:
  web: {spec: {replicas: 3}, pod: {containers: [{name: main, image: main, ports: [{containerPort: 80, hostPort: 80}]}]}}
codes: [port-clash]
says: at most 2 of 3 pods can run
cluster: free ports
bound: 2
cure: {pools: {core: {maxNodes: 4}}}
---
name: three apart in two zones
pools: {core: {labels: {topology.kubernetes.io/zone: [a, b]}, maxNodes: 4}}
workloads:
  db:
    spec: {replicas: 3, strategy: {type: Recreate}}
    pod: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: topology.kubernetes.io/zone, labelSelector: {matchLabels: {app: db}}}]}}}
codes: [cannot-spread]
says: its pools can have 2 values of topology.kubernetes.io/zone
cluster: anti-affinity
bound: 2
cure: {pools: {core: {labels: {topology.kubernetes.io/zone: [a, b, c]}}}}
---
name: two workloads that avoid each other have one node
pools: {core: {labels: {kubernetes.io/hostname: [CASE-a]}}}
workloads:
  db: {pod: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}}}}
  web: {}
codes: [cannot-spread]
says: at most 1 of 2 pods can run
cluster: anti-affinity
bound: 1
cure: {pools: {core: {labels: {kubernetes.io/hostname: [CASE-a, CASE-b]}}}}
---
name: an autoscaler's minimum counts, and not the replicas
pools: {core: {labels: {pool: core}, maxNodes: 2}}
objects:
  db: {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, spec: {minReplicas: 3, scaleTargetRef: {kind: Deployment, name: db}}}
workloads:
  db:
    spec: {replicas: 5}
    pod: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}}]}}}
codes: [cannot-spread]
says: at most 2 of 3 pods can run
cure: {objects: {db: {spec: {minReplicas: 1}}}}
---
name: a rollout surges past the last node
pools: {core: {labels: {kubernetes.io/hostname: [CASE-a, CASE-b, CASE-c]}}}
workloads:
  db:
    spec: {replicas: 3}
    pod: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}}]}}}
codes: [rollout-stalls]
says: its extra pod has no node
proved: true
rollout: true
cluster: anti-affinity
bound: 3
cure: {workloads: {db: {spec: {strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}}}}}
---
name: a rollout is kept apart only from its own revision
pools: {core: {labels: {pool: core}, maxNodes: 1}}
workloads:
  db: {pod: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}}]}}}}
codes: [rollout-stalls]
says: its pools can have 1 node
proved: true
rollout: true
cluster: anti-affinity
cure:
  workloads:
    db:
      pod:
        affinity:
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}, matchLabelKeys: [pod-template-hash]}
---
name: a DaemonSet surges onto its own host port
pools: {core: {labels: {pool: core}}}
workloads:
  agent:
    kind: DaemonSet
    spec: {updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}}
    pod: {containers: [{name: main, image: main, ports: [{containerPort: 80, hostPort: 80}]}]}
codes: [rollout-stalls]
says: waits for the host port 80/TCP
proved: true
rollout: true
cluster: free ports
cure: {workloads: {agent: {spec: {updateStrategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}}}}}
---
name: no node has the label to spread by
pools: {core: {labels: {pool: core}}}
workloads:
  web: {pod: {topologySpreadConstraints: [{topologyKey: rack, maxSkew: 1, whenUnsatisfiable: DoNotSchedule}]}}
codes: [cannot-spread]
says: it must be spread by rack
cluster: missing required label
cure: {pools: {core: {labels: {rack: a}}}}
---
name: fewer zones than minDomains
pools: {core: {labels: {topology.kubernetes.io/zone: [a, b]}}}
workloads:
  web:
    spec: {replicas: 5}
    pod:
      topologySpreadConstraints:
        - {topologyKey: topology.kubernetes.io/zone, maxSkew: 2, minDomains: 3, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}
codes: [cannot-spread]
says: at most 4 of 5 pods can run
cluster: topology spread
bound: 4
cure: {pools: {core: {labels: {topology.kubernetes.io/zone: [a, b, c]}}}}
---
name: a tainted node counts as an empty domain
pools:
  control: {labels: {kubernetes.io/hostname: CASE-a}, taints: [{key: control, effect: NoSchedule}]}
  core: {labels: {kubernetes.io/hostname: [CASE-b, CASE-c]}}
workloads:
  web:
    spec: {replicas: 3}
    pod:
      topologySpreadConstraints:
        - {topologyKey: kubernetes.io/hostname, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}
codes: [cannot-spread]
says: the scheduler also counts CASE-a of pool control
cluster: topology spread
bound: 2
cure:
  workloads:
    web:
      pod:
        topologySpreadConstraints:
          - {topologyKey: kubernetes.io/hostname, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}, nodeTaintsPolicy: Honor}
