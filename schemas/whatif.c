#include "schemas/whatif.h"

AG_DEFINE(prediction, "Prediction", AG_PREDICTION_FIELDS);
AG_DEFINE(model_fit, "ModelFit", AG_MODEL_FIT_FIELDS);
AG_DEFINE(measured_run, "MeasuredRun", AG_MEASURED_RUN_FIELDS);
AG_DEFINE(whatif, "WhatIf", AG_WHATIF_FIELDS);
AG_DEFINE(proposal, "Proposal", AG_PROPOSAL_FIELDS);
AG_DEFINE(follow_up, "FollowUp", AG_FOLLOW_UP_FIELDS);
AG_DEFINE(tuning, "Tuning", AG_TUNING_FIELDS);
AG_DEFINE_ENUM(goal, "Goal", AG_GOAL_VALUES);
AG_DEFINE_ENUM(tuning_style, "TuningStyle", AG_TUNING_STYLE_VALUES);
