#include "redact/names.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h> /* Its syntax is the nearest to Java's. */
#include <pthread.h>

#include "base/map.h"

enum { MAX_NAME = 256 }; /* Only the end of a longer name is looked at. */

/* A word begins after a separator or, in camel case, with a capital. */
#define WORD "(?:(?<![a-z])|(?-i:(?<=[a-z])(?=[A-Z])))"
#define END "(?:[._-]?(?:id|value|base64|b64|hex|json|pem|data|content|string|text))?[._-]?\\d*$"

typedef enum { SURE, SURE_SETTING, HARMLESS, LIKELY, MAYBE, RULE_COUNT } rule;

static const char *const rule_texts[RULE_COUNT] = {
    [SURE] = "(?i)(?:passw(?:or)?d|pass.?phrase|passcode|pwd|.secret|.token|authorization|user[._]info|"
             "(?:auth|db|user|ssl|store|key|smtp|ftp|proxy)[._-]?pass|"
             "(?:api|access|secret|private|account|encryption|signing|master|shared|storage|client|licen[cs]e|ssh|"
             "sas|subscription|auth|hmac|aes|crypto|consumer|sse.?c?)[._-]?key)" END
             "|fs\\.azure\\.account\\.key\\.|fs\\.azure\\.sas\\.(?!expiry|token\\.(?:provider|renew))",
    [SURE_SETTING] = "(?i)^(?!.*(?:partition|primary|foreign|sort|join|group|record|row|merge|unique|bucket|shard|"
                     "routing|message|kafka|cache|config|conf|label|tag|topology|public|column|object|property)"
                     "[._-]?key$).+" WORD "(?:key|pass|credentials?)$",
    /* These say something about a secret, or count the tokens of a text. */
    [HARMLESS] = "(?i)(?:tokens|tokeniz\\w*|file|path|dir|location|name|providers?|class|impl|handler|type|mode|"
                 "enabled?|required|url|uri|endpoint|interval|timeout|period|lifetime|ratio|ms|secs|seconds|size|"
                 "length|count|index|algorithm|method|version|format|column|col|field|regex|exception|error|\\.jar)$",
    [LIKELY] = "(?i)secret|password|token|(?:credentials?|signature|digest|cookie|jwt|" WORD
               "(?:pass|sig|sas|creds|delegation))" END,
    [MAYBE] = "(?i)" WORD "o?auth$",
};

const char *const ag_name_trigrams[] = {"pas", "pwd", "ecr", "tok", "uth", "nfo", "key", "sas",
                                        "ede", "eds", "sig", "dig", "oki", "jwt", "ega", NULL};

static pcre2_code *rules[RULE_COUNT], *default_names;
static pcre2_code *custom_names, *custom_texts;
static int64_t fingerprint;

static pcre2_code *compile(const char *pattern, ag_error *err)
{
    int code;
    PCRE2_SIZE place;
    pcre2_code *compiled = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, 0, &code, &place, NULL);
    if (compiled) {
        pcre2_jit_compile(compiled, PCRE2_JIT_COMPLETE);
        return compiled;
    }
    PCRE2_UCHAR cause[200];
    pcre2_get_error_message(code, cause, sizeof cause);
    ag_fail(err, AG_BAD_REQUEST, "the redaction pattern %s: %s at offset %zu", pattern, (const char *)cause, place);
    return NULL;
}

static void compile_rules(void)
{
    for (rule i = 0; i < RULE_COUNT; i++)
        rules[i] = compile(rule_texts[i], &(ag_error){0});
    default_names = compile(AG_DEFAULT_REDACTION, &(ag_error){0});
}

static void need_rules(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, compile_rules);
}

bool ag_set_redaction_patterns(const char *names, const char *texts, ag_error *err)
{
    pcre2_code_free(custom_names);
    pcre2_code_free(custom_texts);
    custom_names = custom_texts = NULL;
    bool has_names = strcmp(names, AG_DEFAULT_REDACTION) != 0, has_texts = texts && *texts;
    fingerprint =
        has_names || has_texts ? (int64_t)ag_stable_hash(ag_str_of(texts), ag_stable_hash(ag_str_of(names), 0)) : 0;
    return (!has_names || (custom_names = compile(names, err))) && (!has_texts || (custom_texts = compile(texts, err)));
}

int64_t ag_redaction_fingerprint(void)
{
    return fingerprint;
}

bool ag_has_custom_names(void)
{
    return custom_names;
}

/* A search that gives up counts as a match of all that is left, which errs on the safe side. */
static ag_str search(const pcre2_code *pattern, ag_str text, size_t start, uint32_t options)
{
    text = ag_str_or(text, AG_STR(""));
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    int result = pcre2_match(pattern, (PCRE2_SPTR)text.ptr, text.len, start, options, match, NULL);
    ag_str found = result == PCRE2_ERROR_NOMATCH ? AG_NO_STR : ag_str_from(text, start);
    if (result >= 0) {
        const PCRE2_SIZE *ends = pcre2_get_ovector_pointer(match);
        found = ag_str_from(ag_str_head(text, ends[1]), ends[0]);
    }
    pcre2_match_data_free(match);
    return found;
}

static bool matches(const pcre2_code *pattern, ag_str text)
{
    return search(pattern, text, 0, 0).ptr;
}

ag_secrecy ag_name_secrecy(ag_str name, bool is_setting)
{
    need_rules();
    name = ag_str_from(name, name.len - AG_MIN(name.len, (size_t)MAX_NAME));
    if (matches(rules[SURE], name) || (is_setting && matches(rules[SURE_SETTING], name)))
        return AG_SURELY_SECRET;
    if (matches(rules[LIKELY], name) || (custom_names && matches(custom_names, name)))
        return matches(rules[HARMLESS], name) ? AG_NOT_SECRET : AG_LIKELY_SECRET;
    return matches(rules[MAYBE], name) ? AG_MAYBE_SECRET : AG_NOT_SECRET;
}

bool ag_matches_name_pattern(ag_str text)
{
    need_rules();
    return matches(custom_names ? custom_names : default_names, text);
}

ag_str ag_next_pattern_match(ag_str text, size_t start)
{
    return custom_texts ? search(custom_texts, text, start, PCRE2_NOTEMPTY) : AG_NO_STR;
}
