{{- /* The rules that span values, which values.schema.json could refuse but not explain. */ -}}
{{- $oidc := .Values.signIn.oidc -}}
{{- $proxy := .Values.signIn.proxy -}}
{{- $access := .Values.access -}}
{{- $signsIn := include "afterglow.signsIn" . -}}
{{- $isExposed := or .Values.ingress.enabled (ne .Values.service.type "ClusterIP") -}}

{{- if not .Values.image.repository -}}
  {{- fail "image.repository is needed: build the Dockerfile, and push the image to a registry of yours" -}}
{{- else if not .Values.logDirectories -}}
  {{- fail "logDirectories is needed, such as [s3a://history/logs]" -}}
{{- else if and (gt (int .Values.replicas) 1) (not .Values.sharedStore) -}}
  {{- fail "sharedStore is needed with more than one replica, such as s3a://history/stores" -}}
{{- else if and $isExposed (not $signsIn) (not .Values.allowAnonymous) -}}
  {{- fail "without sign-in, anybody who reaches the ingress or the service could read every log: set signIn, or ask for that with allowAnonymous=true" -}}
{{- else if and .Values.ingress.enabled (not .Values.ingress.host) -}}
  {{- fail "an ingress needs ingress.host" -}}
{{- else if and (or $oidc.clientId $oidc.audience $oidc.existingSecret) (not $oidc.issuer) -}}
  {{- fail "signIn.oidc needs an issuer" -}}
{{- else if and $oidc.issuer (not (or $oidc.clientId $oidc.audience)) -}}
  {{- fail "signIn.oidc needs a clientId for browsers, or an audience for tokens" -}}
{{- else if and $oidc.clientId (not (include "afterglow.publicUrl" .)) -}}
  {{- fail "signIn.oidc needs an ingress or a publicUrl, to which the provider sends users back" -}}
{{- else if ne (empty $proxy.userHeader) (empty $proxy.trustedCidrs) -}}
  {{- fail "signIn.proxy needs both a userHeader and trustedCidrs" -}}
{{- else if and (or $access.acls $access.allowActions) (not $signsIn) -}}
  {{- fail "access.acls and access.allowActions need signIn" -}}
{{- else if and $access.allowActions (not (or $access.admins $access.adminGroups)) -}}
  {{- fail "access.allowActions needs access.admins or access.adminGroups" -}}
{{- else if and (not .Values.serviceAccount.create) (or .Values.identity.aws.roleArn .Values.identity.google.serviceAccount .Values.identity.azure.tenantId) -}}
  {{- fail "identity is set on the service account, so with serviceAccount.create=false, annotate yours instead" -}}
{{- end -}}
