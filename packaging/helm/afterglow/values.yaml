# The first three must be given. docs/guides/kubernetes.md has an example.

image:
  repository: "" # where you have pushed the image of the Dockerfile
  tag: "" # the chart's appVersion by default
  pullPolicy: IfNotPresent
  pullSecrets: [] # names of secrets

# URLs such as s3a://history/logs, or paths in extraVolumeMounts.
logDirectories: []

# Where the replicas publish and fetch finished stores, such as s3a://history/stores. One replica can do without.
sharedStore: ""

replicas: 2

# Spark's settings, as texts. ${env:NAME} takes a secret from `env`.
sparkConf: {}

# The cloud's identity for the pods. With EKS Pod Identity, associate the service account and leave this empty.
identity:
  aws:
    roleArn: ""
  google:
    serviceAccount: "" # its email address
  azure:
    clientId: ""
    tenantId: "" # the cluster's by default

serviceAccount:
  create: true
  name: ""
  annotations: {}

signIn:
  # The redirect URI to register is PUBLIC_URL/auth/callback.
  oidc:
    issuer: ""
    clientId: ""
    existingSecret: "" # It has the key client-secret. A public client has none.
    scopes: [openid, profile, email]
    audience: "" # With one, programs can use the provider's bearer tokens.
    userClaim: sub # For ACLs, it must give the name that Spark's logs have.
    groupsClaim: groups
    sessionLifetime: 8h
  # Or else a proxy in front that signs users in. Whoever connects from trustedCidrs can claim any name.
  proxy:
    userHeader: ""
    groupsHeader: ""
    trustedCidrs: []

# Without signIn, the chart refuses an ingress, a NodePort and a LoadBalancer. This lets anybody there read every log.
allowAnonymous: false

access:
  acls: false # shows each application only to those whom its log allows
  admins: []
  adminGroups: []
  allowActions: false # lets admins report exit codes, re-index and make savepoints

# Where users reach the server. With an ingress, it is https://HOST/PATH by default.
publicUrl: ""

ingress:
  enabled: false
  className: ""
  host: ""
  path: /
  tlsSecret: ""
  annotations: {}

service:
  type: ClusterIP
  port: 18080
  annotations: {}

serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}

# Deletes logs past spark.history.fs.cleaner.maxAge or maxNum, and keeps their summaries.
clean: false

webhooks:
  existingSecret: "" # It has the key webhooks.conf.

# One volume for all replicas, with the feed, exit reports, webhooks' offsets, sessions and savepoints. It outlives the
# release. With ReadWriteOnce, the replicas stay on one node. With ReadWriteMany they spread, and its file system must
# have locks that hold between nodes.
data:
  accessMode: ReadWriteOnce
  size: 5Gi
  storageClass: ""
  existingClaim: "" # accessMode must still say what it is

resources:
  requests:
    cpu: 100m
    memory: 256Mi
  limits:
    memory: 256Mi

# The options of the same names. These values suit 256 MiB, so raise them together with the memory.
limits:
  threads: 2
  liveMemory: 48M
  replyCache: 16M
  openStores: 16
  maxStreams: 32
  quota: 4G # of stores on the node's disk

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile:
    type: RuntimeDefault

bind: 0.0.0.0 # :: on a cluster with IPv6
extraArgs: []
env: []
envFrom: []
extraVolumes: []
extraVolumeMounts: []
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
fullnameOverride: ""
