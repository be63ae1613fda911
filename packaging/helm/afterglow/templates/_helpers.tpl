{{- define "afterglow.name" -}}
{{- $usual := contains .Chart.Name .Release.Name | ternary .Release.Name (printf "%s-%s" .Release.Name .Chart.Name) -}}
{{- .Values.fullnameOverride | default $usual | trunc 63 | trimSuffix "-" -}}
{{- end -}}

{{- define "afterglow.selector" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{/* The name and labels of every object. */}}
{{- define "afterglow.metadata" -}}
name: {{ include "afterglow.name" . | quote }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "afterglow.labels" . | nindent 2 }}
{{- end -}}

{{- define "afterglow.labels" -}}
{{ include "afterglow.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end -}}

{{- define "afterglow.serviceAccount" -}}
{{- .Values.serviceAccount.name | default (.Values.serviceAccount.create | ternary (include "afterglow.name" .) "default") -}}
{{- end -}}

{{- define "afterglow.publicUrl" -}}
{{- $ofIngress := .Values.ingress.enabled | ternary (printf "https://%s%s" .Values.ingress.host .Values.ingress.path) "" -}}
{{- .Values.publicUrl | default $ofIngress | trimSuffix "/" -}}
{{- end -}}

{{/* It is empty without a source of identity. */}}
{{- define "afterglow.signsIn" -}}
{{- or .Values.signIn.oidc.issuer .Values.signIn.proxy.userHeader -}}
{{- end -}}

{{/* Java's properties format has escapes for these. */}}
{{- define "afterglow.sparkDefaults" -}}
{{- range $key, $value := .Values.sparkConf }}
{{ $key }}={{ $value | replace "\\" "\\\\" | replace "\n" "\\n" | replace "\r" "\\r" }}
{{- end }}
{{- end -}}
