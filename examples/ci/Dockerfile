# From the root of berth's checkout:
#   docker build --file examples/ci/Dockerfile --tag REGISTRY/berth:0.1.0 .

FROM maven:3.9-eclipse-temurin-17 AS berth
WORKDIR /source
COPY . .
RUN mvn -B -q -Dmaven.test.skip package \
    && mkdir /opt/berth \
    && tar -xzf target/berth-*.tar.gz --strip-components 1 -C /opt/berth

# For bases that do more than list files. Use the version that your Argo CD or Flux has.
FROM golang:1 AS kustomize
ARG KUSTOMIZE_VERSION=v5.8.1
RUN CGO_ENABLED=0 go install "sigs.k8s.io/kustomize/kustomize/v5@${KUSTOMIZE_VERSION}"

# For Helm releases.
FROM golang:1 AS helm
ARG HELM_VERSION=v4.2.0
WORKDIR /download
RUN archive="helm-${HELM_VERSION}-linux-$(go env GOARCH).tar.gz" \
    && curl -fsSL -O "https://get.helm.sh/$archive" -O "https://get.helm.sh/$archive.sha256sum" \
    && sha256sum -c "$archive.sha256sum" \
    && tar -xzf "$archive" --strip-components 1 --no-same-owner

# For the job that reports drift. Keep it within one minor version of the cluster.
FROM golang:1 AS kubectl
ARG KUBECTL_VERSION=v1.34.3
WORKDIR /download
RUN url="https://dl.k8s.io/release/${KUBECTL_VERSION}/bin/linux/$(go env GOARCH)/kubectl" \
    && curl -fsSL -O "$url" -O "$url.sha256" \
    && echo "$(cat kubectl.sha256)  kubectl" | sha256sum -c \
    && chmod +x kubectl

FROM eclipse-temurin:17-jre
# `berth publish` needs git. Git signs with gnupg or openssh-client.
RUN apt-get update \
    && apt-get install -y --no-install-recommends git gnupg openssh-client \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home berth
COPY --from=kustomize /go/bin/kustomize /usr/local/bin/
COPY --from=helm /download/helm /usr/local/bin/
COPY --from=kubectl /download/kubectl /usr/local/bin/
COPY --from=berth /opt/berth /opt/berth
ENV PATH=/opt/berth/bin:$PATH
# The first run makes the class archive, which the user below could not write.
RUN berth --version
USER 10001:10001
WORKDIR /home/berth
ENTRYPOINT ["berth"]
