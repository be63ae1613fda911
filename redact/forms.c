#include "redact/forms.h"

#include <strings.h>

#include "base/buf.h"
#include "redact/values.h"

/* The rest of a URL ends where the next begins, so that a text of many is read once. */
static ag_str rest_of_url(ag_str text, size_t start)
{
    size_t end = start;
    while (end < text.len && (unsigned char)text.ptr[end] > ' ' && !ag_str_starts(ag_str_from(text, end), "://") &&
           (!ag_is_one_of(text.ptr[end], "'\"") || ag_is_alphanumeric(ag_byte_at(text, end + 1))))
        end++;
    return ag_str_from(ag_str_head(text, end), start);
}

/* As in host:8020/user/ann@REALM and host:1433;user=ann@corp. */
static bool begins_with_port(ag_str text)
{
    enum { MAX_PORT = 65535 };
    int64_t port;
    size_t digits = ag_skip_any(text, 0, "0123456789");
    ag_str rest = ag_str_from(text, digits);
    bool has_parameters = ag_is_one_of(ag_byte_at(rest, 0), ";?") && ag_str_find(rest, AG_STR("="));
    bool has_more_hosts = ag_byte_at(rest, 0) == ',' && memchr(rest.ptr, ':', rest.len);
    return ag_str_to_i64(ag_str_head(text, digits), &port) && port <= MAX_PORT &&
           (ag_byte_at(rest, 0) == '/' || has_parameters || has_more_hosts);
}

/* Few people encode the slashes in a key, so the password of scheme://user:password@host may hold some. */
static ag_str url_password(const ag_secret_form *form, ag_str text, size_t place)
{
    enum { MIN_TOKEN = 20 };
    ag_str scheme = ag_str_head(text, place), url = rest_of_url(text, place + strlen(form->prefix)), user;
    if (!url.len || url.ptr[0] == '[')
        return AG_NO_STR;
    const char *slash = memchr(url.ptr, '/', url.len);
    const char *at = memrchr(url.ptr, '@', slash ? (size_t)(slash - url.ptr) : url.len);
    at = at ? at : memchr(url.ptr, '@', url.len);
    ag_str password = ag_str_head(url, at ? (size_t)(at - url.ptr) : 0);
    ag_str_split(&password, ':', &user);
    if (memchr(user.ptr, '/', user.len) || memchr(user.ptr, '=', user.len))
        return AG_NO_STR;
    if (!password.len) /* Git hosts take a token in the user's place. */
        return ag_str_ends(scheme, "https") && user.len >= MIN_TOKEN && ag_looks_random(user) ? user : AG_NO_STR;
    bool is_bucket = ag_str_ends(scheme, "s3") || ag_str_ends(scheme, "s3a") || ag_str_ends(scheme, "s3n");
    return is_bucket || !begins_with_port(password) ? password : AG_NO_STR;
}

/* As in jdbc:oracle:thin:user/password@host, where the password may be in double quotes. */
static ag_str oracle_password(const ag_secret_form *form, ag_str text, size_t place)
{
    enum { MAX_DRIVER_AND_USER = 256, MAX_PASSWORD = 1024 };
    size_t slash = place + strlen(form->prefix);
    while (slash < place + MAX_DRIVER_AND_USER && !ag_is_one_of(ag_byte_at(text, slash), "/@ \n"))
        slash++;
    if (ag_byte_at(text, slash) != '/' || ag_byte_at(text, slash + 1) == '/')
        return AG_NO_STR;
    text = ag_str_head(text, slash + MAX_PASSWORD);
    if (ag_quote_length(text, slash + 1))
        return ag_enclosed_value(text, slash + 1);
    ag_str url = rest_of_url(text, slash + 1);
    const char *question = memchr(url.ptr, '?', url.len), *at = memchr(url.ptr, '@', url.len);
    if (at) /* The password may hold more of them, and so may the parameters. */
        at = memrchr(url.ptr, '@', question > at ? (size_t)(question - url.ptr) : url.len);
    return at ? ag_str_head(url, (size_t)(at - url.ptr)) : ag_bare_value(text, slash + 1, false);
}

static ag_str token_at(ag_str text, size_t start, const char *punctuation)
{
    size_t end = start;
    while (ag_is_alphanumeric(ag_byte_at(text, end)) || ag_is_one_of(ag_byte_at(text, end), punctuation))
        end++;
    end -= end > start && text.ptr[end - 1] == '.';
    return ag_str_from(ag_str_head(text, end), start);
}

static ag_str http_credentials(const ag_secret_form *form, ag_str text, size_t place)
{
    enum { MAX_WORD = 24 };
    ag_str token = token_at(text, place + strlen(form->prefix), "-._~+/");
    size_t end = (size_t)(token.ptr - text.ptr) + token.len, padded_end = ag_skip_any(text, end, "=");
    if (padded_end > end && ag_is_alphanumeric(ag_byte_at(text, padded_end))) /* It is the name of a parameter. */
        return AG_NO_STR;
    token.len += padded_end - end;
    return token.len > MAX_WORD || ag_looks_random(token) ? token : AG_NO_STR;
}

/* The lines that begin and end the key stay. If the text was cut short, the key is all the rest. */
static ag_str private_key(const ag_secret_form *form, ag_str text, size_t place)
{
    enum { MAX_LABEL = 48 };
    ag_str rest = ag_str_from(text, place + strlen(form->prefix));
    const char *dashes = ag_str_find(ag_str_head(rest, MAX_LABEL), AG_STR("-----"));
    if (!dashes || !ag_str_find(ag_str_head(rest, (size_t)(dashes - rest.ptr)), AG_STR("PRIVATE KEY")))
        return AG_NO_STR;
    ag_str body = ag_str_from(rest, (size_t)(dashes - rest.ptr) + strlen("-----"));
    const char *end = ag_str_find(body, AG_STR("-----END"));
    return end ? ag_str_head(body, (size_t)(end - body.ptr)) : body;
}

static ag_str vendor_key(const ag_secret_form *form, ag_str text, size_t place)
{
    bool is_inside_name = ag_is_in_name(ag_byte_at(text, place - 1)) && ag_byte_at(text, place - 2) != '\\';
    if (is_inside_name || !ag_str_starts(ag_str_from(text, place), form->prefix))
        return AG_NO_STR;
    ag_str key = token_at(text, place, "-._");
    return key.len >= strlen(form->prefix) + form->min_length && ag_looks_random(key) ? key : AG_NO_STR;
}

/* The key is the second argument of aes_encrypt and aes_decrypt. A plan has it in hexadecimal. */
static ag_str cipher_key(const ag_secret_form *form, ag_str text, size_t place)
{
    enum { MAX_FIRST_ARGUMENT = 256 };
    size_t end = place + strlen(form->prefix), depth = 0;
    for (; end < text.len && end < place + MAX_FIRST_ARGUMENT && (depth || !ag_is_one_of(text.ptr[end], ",)")); end++)
        depth += (size_t)((text.ptr[end] == '(') - (text.ptr[end] == ')'));
    if (ag_byte_at(text, end) != ',')
        return AG_NO_STR;
    size_t start = ag_skip_any(text, end + 1, " ");
    return ag_str_starts(ag_str_from(text, start), "0x") ? token_at(text, start, "") : ag_enclosed_value(text, start);
}

static ag_str webhook_path(const ag_secret_form *form, ag_str text, size_t place)
{
    return token_at(text, place + strlen(form->prefix), "-_/@");
}

const ag_secret_form ag_secret_forms[] = {
    {"://", url_password},
    {"oracle:", oracle_password},
    {"Bearer ", http_credentials},
    {"Basic ", http_credentials},
    {"BEGIN ", private_key},
    {"aes_encrypt(", cipher_key},
    {"aes_decrypt(", cipher_key},
    {"slack.com/services/", webhook_path},
    {"/webhookb2/", webhook_path},
    {"eyJ", vendor_key, 32},         /* JSON Web Tokens */
    {"AKIA", vendor_key, 16},        /* AWS */
    {"ASIA", vendor_key, 16},        /* AWS */
    {"AIza", vendor_key, 35},        /* Google */
    {"ya29.", vendor_key, 20},       /* Google */
    {"dapi", vendor_key, 32},        /* Databricks */
    {"ghp_", vendor_key, 30},        /* GitHub */
    {"gho_", vendor_key, 30},        /* GitHub */
    {"ghs_", vendor_key, 30},        /* GitHub */
    {"github_pat_", vendor_key, 30}, /* GitHub */
    {"glpat-", vendor_key, 20},      /* GitLab */
    {"hf_", vendor_key, 30},         /* Hugging Face */
    {"sk-", vendor_key, 32},         /* OpenAI and others */
    {"sk_live_", vendor_key, 20},    /* Stripe */
    {"xoxb-", vendor_key, 20},       /* Slack */
    {"xoxp-", vendor_key, 20},       /* Slack */
    {0},
};

ag_str ag_secret_by_form(ag_str text, size_t place)
{
    for (const ag_secret_form *form = ag_secret_forms; form->prefix; form++) {
        if ((ag_load32(form->prefix) ^ ag_load32(text.ptr + place)) & 0xDFDFDF)
            continue;
        size_t length = strlen(form->prefix);
        if (length <= text.len - place && !strncasecmp(text.ptr + place, form->prefix, length)) {
            ag_str secret = form->find(form, text, place);
            return ag_is_secret_value(secret, AG_SURELY_SECRET, AG_ASSIGNED) ? secret : AG_NO_STR;
        }
    }
    return AG_NO_STR;
}
