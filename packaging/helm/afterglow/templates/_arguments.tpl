{{/* The words after "afterglow", as a list in YAML. */}}
{{- define "afterglow.arguments" -}}
{{- $oidc := .Values.signIn.oidc -}}
{{- $proxy := .Values.signIn.proxy -}}
{{- $url := include "afterglow.publicUrl" . -}}
{{- $options := dict
  "bind" .Values.bind
  "port" "18080"
  "log-format" "json"
  "properties-file" "/etc/afterglow/conf/spark-defaults.conf"
  "store" "/var/cache/afterglow/store"
  "data" "/var/lib/afterglow/data"
  "shared-store" .Values.sharedStore
  "proxy-base" $url
  "user-header" $proxy.userHeader
  "groups-header" $proxy.groupsHeader
  "trusted-proxy" (join "," $proxy.trustedCidrs)
  "admins" (join "," .Values.access.admins)
  "admin-groups" (join "," .Values.access.adminGroups)
  "webhooks" (and .Values.webhooks.existingSecret "/etc/afterglow/webhooks/webhooks.conf")
-}}
{{- range $name, $value := .Values.limits -}}
  {{- $_ := set $options (kebabcase $name) (toString $value) -}}
{{- end -}}
{{- if $oidc.issuer -}}
  {{- $options = merge $options (dict
    "oidc-issuer" $oidc.issuer
    "oidc-client-id" $oidc.clientId
    "oidc-client-secret-file" (and $oidc.existingSecret "/etc/afterglow/oidc/client-secret")
    "oidc-scopes" (join " " $oidc.scopes)
    "jwt-audience" $oidc.audience
    "jwt-user-claim" $oidc.userClaim
    "jwt-groups-claim" $oidc.groupsClaim
    "session-lifetime" $oidc.sessionLifetime
  ) -}}
{{- end -}}
{{- /* Requests do not arrive on loopback, so the check against DNS rebinding has to be asked for. */ -}}
{{- if and (not (include "afterglow.signsIn" .)) (or $url (eq .Values.service.type "ClusterIP")) -}}
  {{- $service := printf "%s.%s" (include "afterglow.name" .) .Release.Namespace -}}
  {{- $hosts := list (include "afterglow.name" .) $service (printf "%s.svc" $service) (printf "%s.svc.cluster.local" $service) -}}
  {{- $_ := set $options "allow-host" (append $hosts (urlParse $url).hostname | compact | join ",") -}}
{{- end -}}

{{- $words := concat (list "serve") .Values.logDirectories -}}
{{- range $name, $value := $options -}}
  {{- if $value }}{{ $words = append $words (printf "--%s=%s" $name $value) }}{{ end -}}
{{- end -}}
{{- if .Values.access.acls }}{{ $words = append $words "--acls" }}{{ end -}}
{{- if .Values.access.allowActions }}{{ $words = append $words "--allow-actions" }}{{ end -}}
{{- if .Values.clean }}{{ $words = append $words "--clean" }}{{ end -}}
{{- concat $words .Values.extraArgs | toYaml -}}
{{- end -}}
