#include "schemas/environment.h"

AG_DEFINE(executor_request, "ExecutorResourceRequest", AG_EXECUTOR_REQUEST_FIELDS);
AG_DEFINE(task_request, "TaskResourceRequest", AG_TASK_REQUEST_FIELDS);
AG_DEFINE(profile, "ResourceProfileInfo", AG_PROFILE_FIELDS);
AG_DEFINE(runtime, "RuntimeInfo", AG_RUNTIME_FIELDS);
AG_DEFINE(settings, NULL, AG_SETTINGS_FIELDS);
AG_DEFINE(environment, "ApplicationEnvironmentInfo", AG_ENVIRONMENT_FIELDS);
