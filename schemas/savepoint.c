#include "schemas/savepoint.h"

AG_DEFINE(manifest_attempt, "ManifestAttempt", AG_MANIFEST_ATTEMPT_FIELDS);
AG_DEFINE(manifest, "Manifest", AG_MANIFEST_FIELDS);
AG_DEFINE_ENUM(savepoint_state, "SavepointState", AG_SAVEPOINT_STATE_VALUES);
AG_DEFINE(saved_attempt, "SavedAttempt", AG_SAVED_ATTEMPT_FIELDS);
AG_DEFINE(savepoint, "Savepoint", AG_SAVEPOINT_FIELDS);
AG_DEFINE(server_savepoint, "ServerSavepoint", AG_SERVER_SAVEPOINT_FIELDS);
