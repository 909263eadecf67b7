# Shaped like the output of `kubectl get nodes -o yaml`, and cut down to labels and taints.
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    labels:
      cloud.google.com/gke-nodepool: core
      kubernetes.io/hostname: gke-lab-core-1
      topology.kubernetes.io/zone: europe-west1-b
    name: gke-lab-core-1
  spec: {}
- apiVersion: v1
  kind: Node
  metadata:
    labels:
      cloud.google.com/gke-nodepool: users
      hub.jupyter.org/node-purpose: user
      kubernetes.io/hostname: gke-lab-users-1
      topology.kubernetes.io/zone: europe-west1-b
    name: gke-lab-users-1
  spec:
    taints:
    - effect: NoSchedule
      key: hub.jupyter.org/dedicated
      value: user
- apiVersion: v1
  kind: Node
  metadata:
    labels:
      cloud.google.com/gke-nodepool: users
      hub.jupyter.org/node-purpose: user
      kubernetes.io/hostname: gke-lab-users-2
      topology.kubernetes.io/zone: europe-west1-c
    name: gke-lab-users-2
  spec:
    taints:
    - effect: NoSchedule
      key: hub.jupyter.org/dedicated
      value: user
    - effect: NoSchedule
      key: node.kubernetes.io/not-ready
- apiVersion: v1
  kind: Node
  metadata:
    labels:
      cloud.google.com/gke-nodepool: gpu
      hub.jupyter.org/node-purpose: user
      kubernetes.io/hostname: gke-lab-gpu-1
      topology.kubernetes.io/zone: europe-west1-b
    name: gke-lab-gpu-1
  spec:
    taints:
    - effect: NoSchedule
      key: hub.jupyter.org/dedicated
      value: user
    - effect: NoSchedule
      key: nvidia.com/gpu
      value: present
