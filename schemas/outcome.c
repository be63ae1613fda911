#include "schemas/outcome.h"

AG_DEFINE_ENUM(outcome, "Outcome", AG_OUTCOME_VALUES);
AG_DEFINE_ENUM(verdict, "Verdict", AG_VERDICT_VALUES);
AG_DEFINE_ENUM(confidence, "Confidence", AG_CONFIDENCE_VALUES);
AG_DEFINE_ENUM(basis, "OutcomeBasis", AG_BASIS_VALUES);
AG_DEFINE(ending, "Ending", AG_ENDING_FIELDS);
AG_DEFINE(exit_report, "ExitReport", AG_EXIT_REPORT_FIELDS);
AG_DEFINE(standing, "Standing", AG_STANDING_FIELDS);
