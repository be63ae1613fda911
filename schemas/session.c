#include "schemas/session.h"

AG_DEFINE_ENUM(operation_state, "OperationState", AG_OPERATION_STATE_VALUES);
AG_DEFINE_ENUM(operation_outcome, "OperationOutcome", AG_OPERATION_OUTCOME_VALUES);
AG_DEFINE(session, "Session", AG_SESSION_FIELDS);
AG_DEFINE(operation, "Operation", AG_OPERATION_FIELDS);
AG_DEFINE(candidate, "Candidate", AG_CANDIDATE_FIELDS);
AG_DEFINE(ambiguity, "Ambiguity", AG_AMBIGUITY_FIELDS);
AG_DEFINE(operation_page, "OperationPage", AG_OPERATION_PAGE_FIELDS);
AG_DEFINE(operation_key, NULL, AG_OPERATION_KEY_FIELDS);
