#include "insight/whatif/proposals.h"

#include "insight/text/figures.h"

ag_proposal *ag_propose(ag_tuner *tuner, const char *key, ag_str current, ag_str proposed)
{
    ag_proposal_list *all = &tuner->tuning.settings;
    AG_EACH (earlier, *all)
        if (ag_str_is(earlier->key, key))
            return NULL;
    current = ag_str_or(current, ag_str_or(ag_setting_in(tuner->stats, AG_NONE, key).value, AG_STR("")));
    if (ag_str_eq(current, proposed))
        return NULL;
    AG_APPEND(tuner->arena, *all,
              (ag_proposal){AG_TEXT(tuner, "%s", key), ag_arena_str(tuner->arena, ag_headline(current)),
                            ag_arena_str(tuner->arena, proposed)});
    return &all->items[all->count - 1];
}

const char *ag_add_evidence(ag_tuner *tuner, ag_proposal *proposal, const char *name, double value, ag_figure_unit unit)
{
    const char *text = ag_figure_text(tuner->arena, value, unit);
    AG_APPEND(tuner->arena, proposal->evidence, (ag_figure){ag_str_of(name), value, unit, ag_str_of(text)});
    return text;
}

ag_str ag_size_text(ag_tuner *tuner, double bytes)
{
    double kibibytes = fmax(ceil(bytes / 0x1p10), 1);
    if (!fmod(kibibytes, 0x1p20))
        return AG_TEXT(tuner, "%.0fg", kibibytes / 0x1p20);
    return kibibytes >= 0x1p10 ? AG_TEXT(tuner, "%.0fm", ceil(kibibytes / 0x1p10)) : AG_TEXT(tuner, "%.0fk", kibibytes);
}
