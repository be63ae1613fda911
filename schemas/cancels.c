#include "schemas/cancels.h"

static bool mentions(ag_str text, const char *part)
{
    return ag_str_find(text, ag_str_of(part));
}

bool ag_tells_of_shutdown(ag_str line)
{
    return mentions(line, "SparkContext was shut down") || mentions(line, "SparkContext has been shutdown");
}

bool ag_tells_of_cancel(ag_str line)
{
    if (ag_tells_of_shutdown(line))
        return false;
    return mentions(line, "SPARK_JOB_CANCELLED") || ag_str_starts(line, "java.lang.InterruptedException") ||
           (!mentions(line, "stage failure") && mentions(line, "Job ") && mentions(line, " cancelled"));
}
