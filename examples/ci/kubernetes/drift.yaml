# Compares the cluster with its policy every hour, and fails on any difference.
# Set the images, REPOSITORY and REGION below, then:
#   kubectl create namespace berth
#   kubectl --namespace berth create secret generic berth-read --from-file=token=TOKEN_FILE
#   kubectl apply -f drift.yaml
apiVersion: v1
kind: ServiceAccount
metadata: {name: berth-drift, namespace: berth}
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: berth-drift}
rules:
  - {apiGroups: [""], resources: [nodes, pods], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: berth-drift}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: berth-drift}
subjects:
  - {kind: ServiceAccount, name: berth-drift, namespace: berth}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: berth-drift, namespace: berth}
spec:
  schedule: "17 * * * *"
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 600
  jobTemplate:
    spec:
      backoffLimit: 0 # a difference does not go away on a second try
      activeDeadlineSeconds: 1800
      template:
        spec:
          restartPolicy: Never
          serviceAccountName: berth-drift
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            runAsGroup: 10001
            seccompProfile: {type: RuntimeDefault}
          # Only this container gets the account's token: berth reads a file, and renders charts.
          initContainers:
            - name: list
              image: registry.example.com/berth:0.1.0 # built from examples/ci/Dockerfile
              workingDir: /tmp
              command: [sh, -ec, "kubectl get nodes,pods --all-namespaces --output json > cluster.json"]
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              resources:
                requests: {cpu: 250m, memory: 512Mi}
                limits: {memory: 2Gi} # kubectl holds the whole list, so a large cluster needs more
              volumeMounts:
                - {name: tmp, mountPath: /tmp}
                - {name: home, mountPath: /home/berth}
                - {name: account, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true}
          containers:
            - name: berth
              image: registry.example.com/berth:0.1.0
              env:
                - {name: REPOSITORY, value: "https://git.example.com/platform/fleet.git"}
                - {name: BRANCH, value: main}
                - {name: REGION, value: production} # the Region of this cluster
                - name: GIT_TOKEN # it only has to read
                  valueFrom:
                    secretKeyRef: {name: berth-read, key: token}
              workingDir: /tmp
              command:
                - sh
                - -ec
                - |
                  # Git reads the token from the environment, so no URL, argument or file holds it.
                  # shellcheck disable=SC2016
                  helper='!f() { printf "username=x-access-token\npassword=%s\n" "$GIT_TOKEN"; }; f'
                  git -c credential.helper="$helper" \
                    clone --quiet --depth 1 --branch "$BRANCH" -- "$REPOSITORY" project
                  exec berth -C project check --region "$REGION" --against - --ignore-stale --strict < cluster.json
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              resources:
                requests: {cpu: 250m, memory: 512Mi}
                limits: {memory: 1Gi}
              volumeMounts:
                - {name: tmp, mountPath: /tmp}
                - {name: home, mountPath: /home/berth} # downloaded charts
          volumes:
            - {name: tmp, emptyDir: {}}
            - {name: home, emptyDir: {}}
            - name: account
              projected:
                sources:
                  - serviceAccountToken: {path: token}
                  - configMap: {name: kube-root-ca.crt}
