#include "schemas/alert.h"

AG_DEFINE_ENUM(alert_event, "AlertEvent", AG_ALERT_EVENT_VALUES);
AG_DEFINE(alert, "Alert", AG_ALERT_FIELDS);
