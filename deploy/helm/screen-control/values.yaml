# Required. No image is published: build the Containerfile, and push it where the cluster can pull it.
image: ""
imagePullPolicy: IfNotPresent
imagePullSecrets: []

# Of each sandbox. /dev/shm counts as memory, and the other folders as ephemeral storage.
resources:
  requests:
    cpu: 250m
    memory: 512Mi
    ephemeral-storage: 1Gi
  limits:
    cpu: "2"
    memory: 2Gi
    ephemeral-storage: 8Gi
sharedMemory: 512Mi

# Such as gvisor or kata, for a stronger wall than a container's.
runtimeClassName: ""
nodeSelector: {}
tolerations: []
podLabels: {}
podAnnotations:
  # Karpenter would evict a sandbox, and so end its files, to save a node.
  karpenter.sh/do-not-disrupt: "true"

# How long `sandbox create` waits before it gives up and removes what it made.
wait:
  # While no node has room. Raise it to some minutes if the cluster adds nodes on demand.
  nodeSeconds: 10
  # In all, with the pull of the image.
  startSeconds: 300

# Users, groups and service accounts that get the Role, as a RoleBinding names them.
subjects: []

networkPolicy:
  # Who may connect to a sandbox's port, which asks for its key. Empty means anyone, because the API server must be
  # let in, and its address differs from cluster to cluster.
  ingressFrom: []
  # Where a sandbox may connect to port 53. Empty means anywhere, because no selector finds a resolver that runs on the
  # node, as NodeLocal DNSCache does.
  dnsTo: []
  # A sandbox reaches every IPv4 address but these. They must cover the cluster's pods, services and nodes.
  blockedRanges:
    - 10.0.0.0/8
    - 172.16.0.0/12
    - 192.168.0.0/16
    - 100.64.0.0/10
    - 198.18.0.0/15
    - 240.0.0.0/4
    # Link-local, with most clouds' metadata service, and Azure's host agent.
    - 169.254.0.0/16
    - 168.63.129.16/32
  # More egress rules, as for an intranet. They do not apply with --no-network.
  extraEgress: []

# For kubernetes-sigs/agent-sandbox 0.5 or later, which must be installed with its extensions.
agentSandbox:
  enabled: false
  size: 1920x1080
  # Pods that are kept ready for a SandboxClaim.
  warmPods: 2
