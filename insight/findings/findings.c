#include "insight/findings/findings.h"

#include "insight/digest.h"
#include "insight/executors.h"

ag_findings ag_find_faults(ag_reader *reader, int64_t clock)
{
    ag_lens lens = {reader, clock};
    ag_range range = ag_application_range(&lens);
    ag_task_digest digest = ag_digest_tasks(&lens, AG_NO_KEY);
    ag_core_account cores = {.used = digest.work.task_time, .wasted = digest.time.unsuccessful};
    ag_executor_lives lives = ag_read_lives(reader);
    AG_EACH (life, lives)
        cores.held += AG_MAX(ag_or(life->removed, range.to) - AG_MAX(life->added, range.from), 0) * life->cores;
    cores.idle = AG_MAX(cores.held - cores.used, 0);
    return (ag_findings){.cores = cores};
}

ag_critical_path ag_trace_critical_path(const ag_lens *lens)
{
    ag_range range = ag_application_range(lens);
    return (ag_critical_path){.duration = range.to - range.from};
}
