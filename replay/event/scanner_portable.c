#define AG_SCANNER ag_scan_portable
#include "replay/event/scanner_body.h"

#ifdef __x86_64__
ag_scanner ag_scan_avx2;
#endif

ag_scanner *ag_best_scanner(void)
{
#ifdef __x86_64__
    const char *portable = getenv("AFTERGLOW_PORTABLE");
    if (!ag_str_is(ag_str_of(portable), "1") && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2"))
        return ag_scan_avx2;
#endif
    return ag_scan_portable;
}
