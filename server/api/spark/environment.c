#include "schemas/environment.h"

#include "server/core/route.h"

static ag_str_list_list sorted_pairs(ag_text_map settings, ag_arena *arena)
{
    AG_SORT(settings, ag_compare_strs);
    ag_str_list_list pairs = {0};
    AG_EACH (setting, settings)
        AG_APPEND(arena, pairs, (ag_str_list){&setting->key, 2}); /* an entry is two texts in a row */
    return pairs;
}

static bool show_environment(ag_request *request)
{
    ag_arena *arena = &request->arena;
    ag_settings settings;
    if (!ag_read(&request->reader, AG_SETTINGS, AG_KEY(0), &settings))
        settings = (ag_settings){0}; /* the replay route says whether its line was skipped */
    ag_environment environment = {
        .runtime = {ag_map_value(settings.jvm, "Java Version"), ag_map_value(settings.jvm, "Java Home"),
                    ag_map_value(settings.jvm, "Scala Version")},
        .spark = sorted_pairs(settings.spark, arena),
        .hadoop = sorted_pairs(settings.hadoop, arena),
        .system = sorted_pairs(settings.system, arena),
        .metrics = sorted_pairs(settings.metrics, arena),
        .classpath = sorted_pairs(settings.classpath, arena),
    };
    ag_scan *scan = ag_scan_begin(&request->reader, AG_PROFILES, AG_NO_KEY, AG_ASCENDING);
    for (ag_profile profile; ag_scan_next(scan, &profile);) {
        ag_value_own(&ag_profile_type, &profile, arena);
        AG_APPEND(arena, environment.profiles, profile);
    }
    ag_scan_end(scan);
    ag_value_print(&ag_environment_type, &environment, &request->json);
    return true;
}

const ag_route ag_environment_routes[] = {
    {"environment", AG_SCOPE_STORE, AG_VIEWERS, show_environment, &ag_environment_type,
     "Settings, with secrets redacted, and resource profiles", .is_sparks = true},
    {0},
};
