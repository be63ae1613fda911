/* Putting two jobs together is worse than splitting one, because it gives a run a wrong baseline and a wrong history.
 * So a part of a name is dropped only if its form says that it changes from run to run. */
#include "catalog/listing/job.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <pthread.h>

#include "redact/masker.h"
#include "schemas/java_command.h"

enum { MAX_NAME = 1024 }; /* Only the start of a longer name is looked at. */

#define START "(?<![a-z\\d])"
#define END "(?![a-z\\d])"
#define SEP "[-_ .,:;/=@#|+~]"
#define HEX "[a-f\\d]"

#define YEAR "(?:19|20)\\d\\d"
#define MONTH "(?:0[1-9]|1[0-2])"
#define MONTH_NAME                                                                                      \
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|" \
    "oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
#define WEEKDAY "(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?" SEP "{1,2})"
#define DAY "\\d\\d?(?:st|nd|rd|th)?"
#define ZONE "(?:z|" SEP "?(?:[ap]m|utc|gmt|[ecmp][sd]t|ces?t|[bij]st))"
/* Whatever numbers follow a date are its time, its zone or a counter. */
#define TIME "(?:(?:" SEP "{1,2}|[thm]|plus)?\\d++|" ZONE "){0,12}" END

/* A number after one of these words tells jobs apart, as in "query 88" or "us-east-1". */
#define VARIANT                                                                                                 \
    "(?:v|ver|version|q|query|step|stage|phase|task|part|shard|tier|level|layer|type|sf|scale|top|region|zone|" \
    "[a-z]*(?:east|west|north|south|central))"
#define COUNTER "(?:run|build|attempt|try|retry|batch|id|seq|iter|iteration|year|month|week|day|hour|minute)"

/* Each pass replaces what it matches by a marker: \1 for a time, and \2 for an id. */
#define MARKER "[\\x01\\x02]"

typedef enum { UUIDS, DATES, IDS, COUNTERS, BRACKETS, ENDS, GAPS, PASS_COUNT } pass;

static const struct {
    const char *pattern, *replacement;
} passes[PASS_COUNT] = {
    [UUIDS] = {HEX "{8}(?:[-_]" HEX "{4}){3}[-_]" HEX "{12}"
                   "|" START "(?:application_\\d+_\\d+|jr_" HEX "{16,}|(?-i:[js]-[A-Z\\d]{12,}))"
                   "|" START "(?=\\d*[a-f])(?=[a-f]*\\d)" HEX "{7,}" END /* hashes */
                   "|" START "(?:ip-)?\\d{1,3}(?:\\.\\d{1,3}){3}" END "|" START "ip(?:-\\d{1,3}){4}" END,
               "\2"},
    [DATES] = {"(?:" START
               "(?:scheduled|manual|backfill|dataset_triggered|asset_triggered)_{1,2}" /* Airflow's run ids */
               "|" START "(?:dt|ds|date)=)?"
               "(?:(?<!\\d)" YEAR "(?:[-_./ ]\\d\\d?[-_./ ]\\d\\d?|[-_./]?" MONTH "|[-_]?q[1-4]|[-_]?w\\d\\d?"
               "|" SEP "?" MONTH_NAME "|年\\d\\d?月(?:\\d\\d?日)?)"
               "|" START "\\d\\d?[-_./]\\d\\d?[-_./]" YEAR "|" START "\\d\\d([-_/:])\\d\\d\\1\\d\\d"
               "|" START "\\d\\d?:\\d\\d"
               "|" START WEEKDAY "?(?:" DAY SEP "?" MONTH_NAME "(?=" SEP "{0,2}\\d)|" MONTH_NAME SEP "?(?:\\d{4}|" DAY
               ")))" TIME,
               "\1"},
    [IDS] = {START VARIANT SEP "?\\d{1,5}" END "(*SKIP)(*FAIL)"
                               "|" START COUNTER SEP "{0,2}\\d+" END "|#\\d+" END "|" START "(?:run" SEP "?|session" SEP
                               "?)?id" SEP "{1,3}" MARKER "|" START "run" SEP MARKER "|" START "\\d{4,}" END
                               "|\\d{6,}" END
                               /* Random text mixes digits with short runs of letters. */
                               "|" START "(?=[a-z\\d]{8})[a-z]{0,4}(?:\\d+[a-z]{1,3}){1,}\\d+[a-z]{0,3}" END "|" START
                               "(?=[a-z\\d]{12})[a-z]*(?:\\d+[a-z]+){2,}\\d+[a-z]*" END
                               /* Kubernetes ends a generated name with five characters that are no vowels. */
                               "|(?<=-)(?-i:(?=[b-df-hj-np-tv-xz24-9]{5}$)(?!q\\d+[a-z]?$)(?=.*(?:\\d[a-z]|.[jqxz].*"
                               "\\d|[jqxz].*[jqxz])).{5})",
             "\2"},
    /* Only a last number is a counter. Before a date, it more likely tells jobs apart. */
    [COUNTERS] = {START VARIANT SEP "{0,2}[\\d.]+(*SKIP)(*FAIL)|\\d+(?:\\.\\d+)+(*SKIP)(*FAIL)"
                                    "|" START "\\d+(?=(?:" SEP "|[\\x02)\\]])*$)",
                  "\2"},
    [BRACKETS] = {"[(\\[{]" SEP "*+" MARKER "(?:" SEP "|" MARKER ")*+[)\\]}]", "\2"},
    [ENDS] = {"^(?:" SEP "|" MARKER ")++|(?:" SEP "|" MARKER ")++(?:$|(*SKIP)(*FAIL))", ""},
    [GAPS] = {"(" SEP "?)" SEP "*+(?:" MARKER "(?:" SEP "|" MARKER ")*+|(*SKIP)(*FAIL))", "$1"},
};

/* Shells, servers and schedulers give these names to whatever they run. They are matched without their ids. */
static const char default_names[] =
    "^(?:(?:py)?spark(?:" SEP "?(?:shell|sql|r|app|application|session|connect(?: server)?))?|sparklyr"
    "|SparkSQL::.*|Databricks Shell|Thrift JDBC/ODBC Server|Hive on Spark.*|kyuubi_.*|Apache Toree"
    "|(?:remotesparkmagics|livy)(?:" SEP "(?:session|batch))?|zeppelin|spark-shared_process|(?:arrow|airflow)-spark"
    "|\\Q" AG_REDACTED "\\E|)$";

typedef struct {
    pcre2_code *pattern;
    const char *job;
} rule;

static AG_VEC(rule) rules;
static pcre2_code *pass_patterns[PASS_COUNT], *default_name_pattern;

static pcre2_code *compile(ag_str pattern, uint32_t options, ag_error *err)
{
    int code;
    PCRE2_SIZE place;
    pcre2_code *compiled = pcre2_compile((PCRE2_SPTR)pattern.ptr, pattern.len, options, &code, &place, NULL);
    if (compiled) {
        pcre2_jit_compile(compiled, PCRE2_JIT_COMPLETE);
        return compiled;
    }
    PCRE2_UCHAR cause[200];
    pcre2_get_error_message(code, cause, sizeof cause);
    ag_fail(err, AG_BAD_REQUEST, "the job rule %.*s: %s at offset %zu", AG_FMT(pattern), (const char *)cause, place);
    return NULL;
}

static void compile_patterns(void)
{
    for (pass i = 0; i < PASS_COUNT; i++) {
        pass_patterns[i] = compile(ag_str_of(passes[i].pattern), PCRE2_CASELESS, &(ag_error){0});
        AG_ASSERT(pass_patterns[i]);
    }
    default_name_pattern = compile(ag_str_of(default_names), PCRE2_CASELESS, &(ag_error){0});
    AG_ASSERT(default_name_pattern);
}

/* Returns the number of replacements, which is negative on an error. Only then, or without any, `text` stays. */
static int substitute(const pcre2_code *pattern, const char *replacement, uint32_t options, ag_str *text,
                      ag_arena *arena)
{
    PCRE2_UCHAR result[2 * MAX_NAME];
    PCRE2_SIZE length = sizeof result;
    int count = pcre2_substitute(pattern, (PCRE2_SPTR)text->ptr, text->len, 0, options | PCRE2_SUBSTITUTE_UNSET_EMPTY,
                                 NULL, NULL, (PCRE2_SPTR)replacement, PCRE2_ZERO_TERMINATED, result, &length);
    if (count > 0)
        *text = ag_arena_str(arena, (ag_str){(const char *)result, length});
    return count;
}

/* PCRE2 checks a replacement only when it has a match, so this makes one with as many groups, all of them empty. */
static bool check_job(ag_str pattern, const char *job, ag_error *err)
{
    ag_arena arena = {0};
    ag_str text = AG_STR("");
    pcre2_code *always = compile(ag_arena_printf(&arena, "|%.*s", AG_FMT(pattern)), 0, &(ag_error){0});
    bool is_sound = !always || substitute(always, job, 0, &text, &arena) >= 0;
    pcre2_code_free(always);
    ag_arena_free(&arena);
    return is_sound || ag_fail(err, AG_BAD_REQUEST, "the job rule %.*s: in \"%s\", each $ must name one of its groups",
                               AG_FMT(pattern), job);
}

bool ag_set_job_rules(const char *const *texts, size_t count, ag_error *err)
{
    AG_EACH (old, rules)
        pcre2_code_free(old->pattern);
    rules.count = 0;
    for (size_t i = 0; i < count; i++) {
        const char *equals = strrchr(texts[i], '=');
        if (!equals)
            return ag_fail(err, AG_BAD_REQUEST, "a job rule has the form REGEX=JOB, not \"%s\"", texts[i]);
        ag_str pattern = {texts[i], (size_t)(equals - texts[i])};
        rule added = {compile(pattern, 0, err), equals + 1};
        if (!added.pattern)
            return false;
        AG_PUSH(rules, added);
        if (!check_job(pattern, added.job, err))
            return false;
    }
    return true;
}

static ag_str normalise(ag_str name, bool drops_counters, ag_arena *arena)
{
    for (pass i = 0; i < PASS_COUNT; i++)
        if (i != COUNTERS || drops_counters)
            substitute(pass_patterns[i], passes[i].replacement, PCRE2_SUBSTITUTE_GLOBAL, &name, arena);
    return name;
}

/* A file may be made for one run and named after it. A class is not. */
static ag_str normalise_program(ag_str program, ag_arena *arena)
{
    if (!ag_program_is_file(program))
        return program;
    const char *dot = memrchr(program.ptr, '.', program.len);
    ag_str stem = ag_str_head(program, (size_t)(dot - program.ptr)), extension = ag_str_from(program, stem.len);
    stem = normalise(stem, false, arena);
    return stem.len ? ag_arena_printf(arena, "%.*s%.*s", AG_FMT(stem), AG_FMT(extension)) : AG_NO_STR;
}

ag_str ag_job_of(const ag_log_head *head, ag_arena *arena)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, compile_patterns);
    if (head->job_setting.ptr && !ag_str_is(head->job_setting, AG_REDACTED))
        return head->job_setting.len ? head->job_setting : AG_NO_STR;
    ag_str name = ag_str_cut(ag_str_or(head->name, AG_STR("")), MAX_NAME);
    AG_EACH (each, rules)
        if (substitute(each->pattern, each->job, PCRE2_SUBSTITUTE_REPLACEMENT_ONLY, &name, arena) > 0)
            return name.len ? ag_mask_message(name, arena) : AG_NO_STR;

    /* Spark names a run after its program unless it is told otherwise. */
    name = ag_str_eq(name, head->program) ? AG_STR("") : normalise(name, true, arena);
    substitute(default_name_pattern, "", 0, &name, arena);
    ag_str program = ag_str_is(head->program, AG_REDACTED) ? AG_NO_STR : normalise_program(head->program, arena);
    if (!name.len && !program.len)
        return AG_NO_STR;
    ag_str job = ag_arena_printf(arena, "%.*s%s%.*s%s%.*s", AG_FMT(ag_mask_message(head->user, arena)),
                                 name.len ? "/" : "", AG_FMT(name), program.len ? "/" : "", AG_FMT(program));
    return ag_mask_message(job, arena);
}
