#include "insight/findings/model.h"

ag_simulated ag_run_model(const ag_model *model, const ag_workload *workload, ag_cluster_size size)
{
    ag_simulated result = ag_simulate(workload, size);
    double held = model->replayed.core_time > 0 ? model->core_time / model->replayed.core_time : 1;
    result.duration *= model->duration / model->replayed.duration;
    result.core_time *= held;
    return result;
}
