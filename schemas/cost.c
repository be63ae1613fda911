#include "schemas/cost.h"

AG_DEFINE(charge, "Charge", AG_CHARGE_FIELDS);
AG_DEFINE(prices, "Prices", AG_PRICES_FIELDS);
AG_DEFINE(holdings, "Holdings", AG_HOLDINGS_FIELDS);
AG_DEFINE(cost_part, "CostPart", AG_COST_PART_FIELDS);
AG_DEFINE(run_cost, "RunCost", AG_RUN_COST_FIELDS);

void ag_charge_add(ag_charge *sum, const ag_charge *more, double share, ag_arena *arena)
{
    sum->core_hours += share * more->core_hours;
    sum->memory_hours += share * more->memory_hours;
    sum->gpu_hours += share * more->gpu_hours;
    if (!more->cost)
        return;
    sum->cost = sum->cost ? sum->cost : AG_ARENA_NEW(arena, double, 1);
    *sum->cost += share * *more->cost;
}

static double cost_of(double hours, const double *price)
{
    return price ? hours * *price : 0;
}

ag_charge ag_priced(ag_charge charge, const ag_prices *prices, ag_arena *arena)
{
    charge.cost = prices->core || prices->memory || prices->gpu ? AG_ARENA_NEW(arena, double, 1) : NULL;
    if (charge.cost)
        *charge.cost = cost_of(charge.core_hours, prices->core) + cost_of(charge.memory_hours, prices->memory) +
                       cost_of(charge.gpu_hours, prices->gpu);
    return charge;
}

ag_charge ag_total_held(const ag_holdings *holdings)
{
    const ag_charge *a = &holdings->executors, *b = &holdings->driver;
    return (ag_charge){a->core_hours + b->core_hours, a->memory_hours + b->memory_hours, a->gpu_hours + b->gpu_hours};
}
