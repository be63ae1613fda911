#include "server/alerts/delivery.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/sha256.h"
#include "source/remote.h"

enum { TIMEOUT = 10 * 1000, MAX_RETRY_AFTER_SECONDS = 3600 };

/* ---- Slack's form ---- */

/* Slack reads mentions and links only between < and >. It refuses a block of over 3,000 characters. */
static ag_str escaped(ag_str text, ag_arena *arena)
{
    enum { MAX_BYTES = 2900 };
    ag_buf out = {0};
    for (size_t i = 0; i < text.len && (out.len < MAX_BYTES || (text.ptr[i] & 0xC0) == 0x80); i++) {
        char c = text.ptr[i];
        if (ag_is_one_of(c, "&<>"))
            ag_buf_printf(&out, "&%s;", c == '&' ? "amp" : c == '<' ? "lt" : "gt");
        else
            ag_buf_add_printable(&out, (ag_str){text.ptr + i, 1});
    }
    text = ag_arena_str(arena, ag_buf_str(&out));
    ag_buf_free(&out);
    return text;
}

static void put_section(ag_json *json, bool is_markup, ag_str text)
{
    ag_json_begin_object(json);
    ag_json_text_member(json, "type", AG_STR("section"));
    ag_json_key(json, AG_STR("text"));
    ag_json_begin_object(json);
    ag_json_text_member(json, "type", is_markup ? AG_STR("mrkdwn") : AG_STR("plain_text"));
    ag_json_text_member(json, "text", text);
    if (!is_markup)
        ag_json_raw_member(json, "emoji", "false");
    ag_json_end_object(json);
    ag_json_end_object(json);
}

/* A log's text stands in plain_text blocks, where Slack reads no markup. `text` is for the notification. */
static void put_slack_message(ag_json *json, const ag_alert *alert, ag_arena *arena)
{
    const ag_run *run = &alert->run;
    ag_str headline = escaped(ag_arena_printf(arena, "%.*s: %.*s", AG_FMT(run->name), AG_FMT(alert->summary)), arena);
    ag_str details =
        ag_arena_printf(arena, "%.*s%s%.*s by %.*s%s%.*s%s%.*s", AG_FMT(run->app_id), run->attempt_id.ptr ? "/" : "",
                        AG_FMT(run->attempt_id), AG_FMT(run->user), run->job.ptr ? ", job " : "", AG_FMT(run->job),
                        run->team.ptr ? ", team " : "", AG_FMT(run->team));
    ag_json_begin_object(json);
    ag_json_text_member(json, "text", headline);
    ag_json_text_member(json, "parse", AG_STR("none"));
    ag_json_raw_member(json, "mrkdwn", "false");
    ag_json_raw_member(json, "link_names", "false");
    ag_json_raw_member(json, "unfurl_links", "false");
    ag_json_raw_member(json, "unfurl_media", "false");
    ag_json_key(json, AG_STR("blocks"));
    ag_json_begin_array(json);
    put_section(json, false, headline);
    if (run->standing.cause.len && alert->event != AG_ALERT_REGRESSED)
        put_section(json, false, escaped(run->standing.cause, arena));
    put_section(json, false, escaped(details, arena));
    put_section(json, true, ag_arena_printf(arena, "<%s|Open in afterglow>", escaped(alert->url, arena).ptr));
    ag_json_end_array(json);
    ag_json_end_object(json);
}

/* ---- sending ---- */

typedef struct {
    const ag_webhook *hook;
    ag_str id, body;
} message;

static bool prepare(void *context, ag_try *try, ag_error *err)
{
    const message *sent = context;
    int64_t seconds = ag_now() / 1000;
    (void)err;
    ag_buf_add_str(&try->url, ag_str_of(sent->hook->url));
    ag_try_header(try, "Content-Type", "application/json");
    ag_try_header(try, "webhook-id", "%.*s", AG_FMT(sent->id));
    ag_try_header(try, "webhook-timestamp", "%" PRId64, seconds);
    if (sent->hook->key.ptr) {
        char *content = ag_format("%.*s.%" PRId64 ".%.*s", AG_FMT(sent->id), seconds, AG_FMT(sent->body));
        ag_try_header(try, "webhook-signature", "v1,%s",
                      ag_sha256_in_base64(ag_hmac_sha256(sent->hook->key, ag_str_of(content))).text);
        free(content);
    }
    return true;
}

static ag_delivery judge_answer(const ag_client_response *response, int64_t *retry_after, ag_error *err)
{
    int status = response->status;
    int64_t seconds;
    if (status / 100 == 2)
        return AG_DELIVERED;
    if (ag_str_to_i64(ag_client_header(response, "Retry-After"), &seconds) && seconds > 0)
        *retry_after = AG_MIN(seconds, MAX_RETRY_AFTER_SECONDS) * 1000;
    ag_fail(err, AG_IO, "the receiver answered %d", status);
    return status == 400 || status == 413 || status == 422 ? AG_ALERT_REFUSED : AG_NOT_DELIVERED;
}

ag_delivery ag_deliver(const ag_webhook *hook, const ag_alert *alert, int64_t *retry_after, ag_error *err)
{
    ag_arena arena = {0};
    ag_json json = {.compact = true};
    if (hook->is_slack)
        put_slack_message(&json, alert, &arena);
    else
        ag_value_print(&ag_alert_type, alert, &json);
    message sent = {hook, alert->id, ag_buf_str(&json.out)};
    ag_client_request request = {.method = "POST",
                                 .subject = "no answer",
                                 .payload = {sent.body.ptr, .size = (int64_t)sent.body.len},
                                 .prepare = prepare,
                                 .context = &sent,
                                 .max_tries = 1,
                                 .wants_no_body = true,
                                 .timeout_millis = TIMEOUT,
                                 .is_not_storage = true};
    ag_client_response response = {0};
    *retry_after = 0;
    ag_delivery result =
        ag_client_send(&request, &response, err) ? judge_answer(&response, retry_after, err) : AG_NOT_DELIVERED;
    ag_client_response_free(&response);
    ag_buf_free(&json.out);
    ag_arena_free(&arena);
    return result;
}
