/* Builds a finding's sentences, figures and links. All texts go into the draft's arena. */
#pragma once

#include <inttypes.h>
#include <math.h>

#include "insight/findings/stats.h"
#include "schemas/finding.h"

/* How a run would differ without a finding. */
typedef enum {
    AG_LESS_WORK,     /* The stage's tasks would take `time` less in all. */
    AG_EVEN_TASKS,    /* They would share its work evenly. */
    AG_NO_SLOW_TASKS, /* The slow ones would take the median's time. */
    AG_MORE_TASKS,    /* There would be one for each core. */
    AG_LESS_DRIVER,   /* The driver would take `time` less within `span`. */
    AG_NO_START_UP,   /* Executors would be there when they are needed, and not `time` later. */
} ag_mend_kind;

typedef struct ag_mend {
    ag_mend_kind kind;
    const ag_stage_stats *stage;
    double time;
    ag_range span;
    struct ag_mend *next;
} ag_mend;

/* A rule's estimate decides whether a finding is reported. Its mends then let the simulator price it. */
typedef struct {
    double wall, core;
    ag_mend *first, *last;
} ag_cost;

ag_cost ag_mended_by(const ag_run_stats *stats, double wall, double core, ag_mend mend);

/* It links the mends of both, so neither may go into another sum. */
ag_cost ag_cost_sum(ag_cost a, ag_cost b);
ag_cost ag_cost_scaled(ag_cost cost, double share); /* It changes the mends too. */

enum { AG_REPEATS_LINKED = 4 };

/* A draft sums all occurrences of one kind of finding at one call site, and describes the costliest. */
typedef struct {
    ag_finding finding;
    ag_arena *arena;
    const ag_run_stats *stats;
    ag_cost sum;
    double freed_memory;         /* Each executor would need this many bytes less. */
    double worst;                /* The costliest occurrence has this share. */
    const ag_stage_stats *stage; /* It happened in this stage, if in any. */
    const ag_stage_stats *repeats[AG_REPEATS_LINKED];
} ag_draft;

#define AG_PHRASE(draft, ...) (ag_arena_printf((draft)->arena, __VA_ARGS__).ptr)
#define AG_DESCRIBE(draft, ...) ((draft)->finding.statement = ag_arena_printf((draft)->arena, __VA_ARGS__))
#define AG_ADVISE(draft, ...) ((draft)->finding.next_step = ag_arena_printf((draft)->arena, __VA_ARGS__))

/* Each lists a figure under `name`, and returns it as text for the statement, such as "4.2 min" or "1,200 tasks". */
const char *ag_add_figure(ag_draft *draft, const char *name, double value, ag_figure_unit unit);
const char *ag_add_count(ag_draft *draft, const char *name, double count, const char *noun);

const char *ag_stage_label(ag_draft *draft, const ag_stage_stats *stage); /* Gives "stage 4", or "stage 4.1". */
const char *ag_short_name(ag_draft *draft, ag_str name); /* Cuts a name from the log to fit a sentence. */

/* Gives the table or path whose rows alone reach the operator, or NULL. */
const char *ag_table_text(ag_draft *draft, const ag_plan *plan, const ag_operator *op);
const char *ag_names_text(ag_draft *draft, ag_str_list names); /* Gives "a, b" for the first few. */

void ag_link_stage(ag_draft *draft, const ag_stage_stats *stage, int64_t task); /* `task` may be AG_NONE. */
void ag_link_query(ag_draft *draft, int64_t sql_id);
/* The first operator that is linked also gives the finding its operator, table and keys. */
void ag_link_operator(ag_draft *draft, const ag_plan *plan, const ag_operator *op);
void ag_link_job(ag_draft *draft, int64_t job);
void ag_link_executor(ag_draft *draft, ag_str id);
void ag_link_run(ag_draft *draft, ag_str run_id);
