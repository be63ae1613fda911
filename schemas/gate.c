#include "schemas/gate.h"

AG_DEFINE_ENUM(gate_result, "GateResult", AG_GATE_RESULT_VALUES);
AG_DEFINE(gate_check, "GateCheck", AG_GATE_CHECK_FIELDS);
AG_DEFINE_ENUM(baseline_kind, "BaselineKind", AG_BASELINE_KIND_VALUES);
AG_DEFINE(attempt_name, "AttemptName", AG_ATTEMPT_NAME_FIELDS);
AG_DEFINE(gate_baseline, "GateBaseline", AG_GATE_BASELINE_FIELDS);
AG_DEFINE(gate, "Gate", AG_GATE_FIELDS);
