# Commits the overlays every ten minutes. Set the image and REPOSITORY below, then:
#   kubectl create secret generic berth --from-file=token=TOKEN_FILE
#   kubectl apply -f cronjob.yaml
apiVersion: batch/v1
kind: CronJob
metadata:
  name: berth-publish
spec:
  schedule: "*/10 * * * *"
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 300
  jobTemplate:
    spec:
      backoffLimit: 0 # the next run is the retry
      activeDeadlineSeconds: 540 # a run that hangs would hold up all later ones
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false # berth never talks to a cluster
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            runAsGroup: 10001
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: berth
              image: registry.example.com/berth:0.1.0 # built from examples/ci/Dockerfile
              env:
                - {name: REPOSITORY, value: "https://git.example.com/platform/fleet.git"}
                - {name: BRANCH, value: main}
                - name: BERTH_GIT_TOKEN
                  valueFrom:
                    secretKeyRef: {name: berth, key: token}
              workingDir: /tmp
              command:
                - sh
                - -ec
                - |
                  # Git reads the token from the environment, so no URL, argument or file holds it.
                  # shellcheck disable=SC2016
                  helper='!f() { printf "username=x-access-token\npassword=%s\n" "$BERTH_GIT_TOKEN"; }; f'
                  git -c credential.helper="$helper" \
                    clone --quiet --depth 1 --branch "$BRANCH" -- "$REPOSITORY" project
                  exec berth -C project publish --push --update-charts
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
