/* On x86-64 this file alone is compiled for AVX2; ag_best_scanner decides whether it may run. */
#ifdef __AVX2__
#define AG_SCANNER ag_scan_avx2
#include "replay/event/scanner_body.h"
#endif
