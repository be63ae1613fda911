/* The parts of S3 that need no server. Nothing here sends a request. */
#include "source/core/keyring.h"
#include "source/core/xml.h"
#include "source/remote.h"
#include "source/s3/answers.h"
#include "source/s3/issuers.h"
#include "source/s3/keys.h"
#include "source/s3/profile.h"
#include "source/s3/sigv4.h"
#include "tests/unit/support.h"

/* The example of a listing in Amazon's description of the signature. */
static void the_signature_is_amazons(void **state)
{
    (void)state;
    char date[AG_AMZ_DATE_SIZE];
    ag_sha256_hex of_nothing;
    assert_true(ag_hash_payload(&(ag_payload){0}, &of_nothing));
    const char *hash = of_nothing.text;
    ag_amz_date_format(date, 1369353600000);
    ag_signed_header headers[] = {
        {"host", "examplebucket.s3.amazonaws.com"}, {"x-amz-content-sha256", hash}, {"x-amz-date", date}};
    ag_signable request = {"GET",       AG_STR("/"), AG_STR("max-keys=2&prefix=J"), headers, 3, hash, date,
                           "us-east-1", "s3"};
    char *value = ag_sigv4_authorization(&request, "ID", "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY");
    assert_string_equal(value, "AWS4-HMAC-SHA256 Credential=ID/20130524/us-east-1/s3/aws4_request, "
                               "SignedHeaders=host;x-amz-content-sha256;x-amz-date, "
                               "Signature=34b48302e7b5fa45bde8084f4b7868a86f0a534bc59db6670ed5711ef69dc6f7");
    free(value);
}

static const char *given_endpoint;

static const char *find_setting(const char *name)
{
    return strcmp(name, "fs.s3a.endpoint") ? NULL : given_endpoint;
}

static void the_endpoint_and_style_follow_from_the_names(void **state)
{
    (void)state;
    static const struct {
        const char *scheme, *bucket, *endpoint;
        const char *outcome; /* NULL: refused */
    } cases[] = {
        {"s3", "logs", NULL, "https Amazon's in the host, us-east-1"},
        {"s3", "logs.example", NULL, "https Amazon's in the path, us-east-1"},
        {"s3", "Old_Name", NULL, "https Amazon's in the path, us-east-1"},
        {"s3a", "logs", "s3.amazonaws.com", "https Amazon's in the host, us-east-1"},
        {"s3a", "logs", "s3.eu-west-3.amazonaws.com", "https s3.eu-west-3.amazonaws.com in the host, us-east-1"},
        {"s3a", "logs", "bucket.vpce-1.s3.eu-west-3.vpce.amazonaws.com",
         "https bucket.vpce-1.s3.eu-west-3.vpce.amazonaws.com in the host, us-east-1"},
        {"s3a", "logs", "s3-1.eu-west-3.elb.amazonaws.com",
         "https s3-1.eu-west-3.elb.amazonaws.com in the path, us-east-1"},
        {"s3a", "logs", "ec2-1.compute.amazonaws.com", "https ec2-1.compute.amazonaws.com in the path, us-east-1"},
        {"s3a", "logs", " HTTP://store:9000/under/ ", "http store:9000/under in the path, us-east-1"},
        {"s3a", "logs", "http://[::1]:9000", "http [::1]:9000 in the path, us-east-1"},
        {"gs", "logs", NULL, "https storage.googleapis.com in the path, auto"},
        {"gs", "logs", "http://store:9000", "https storage.googleapis.com in the path, auto"},
        {"s3", "logs", "https://user:hunter2@store"},
        {"s3", "logs", "https://store?hunter2"},
        {"s3", "logs", "ftp://store"},
        {"s3", "logs", "https://"},
    };
    clearenv();
    ag_remote_configure(&(ag_remote_options){.setting = find_setting});
    ag_arena arena = {0};
    for (size_t i = 0; i < AG_COUNT(cases); i++) {
        ag_s3_settings s;
        ag_error err;
        given_endpoint = cases[i].endpoint;
        assert_int_equal(ag_s3_settings_read(cases[i].scheme, cases[i].bucket, &arena, &s, &err), !!cases[i].outcome);
        if (!cases[i].outcome) {
            assert_null(strstr(err.message, "hunter2"));
            continue;
        }
        ag_str outcome =
            ag_arena_printf(&arena, "%s %s%s in the %s, %s", s.is_secure ? "https" : "http",
                            s.host ? s.host : "Amazon's", s.base, s.is_path_style ? "path" : "host", s.region);
        assert_string_equal(outcome.ptr, cases[i].outcome);
    }
    ag_arena_free(&arena);
}

static void a_session_token_is_not_for_an_s3_endpoint_at_google(void **state)
{
    (void)state;
    clearenv();
    setenv("AWS_ACCESS_KEY_ID", "id", 1);
    setenv("AWS_SECRET_ACCESS_KEY", "secret", 1);
    ag_arena arena = {0};
    ag_s3_settings settings = {.bucket = "logs", .host = "storage.googleapis.com"};
    ag_credential_search search = {&settings.defaults, true, &arena};
    ag_error err;
    assert_true(ag_s3_keys_find(&settings, &search, &(ag_credentials){0}, &err));
    setenv("AWS_SESSION_TOKEN", "token", 1);
    assert_false(ag_s3_keys_find(&settings, &search, &(ag_credentials){0}, &err));
    assert_non_null(strstr(err.message, "not sent to storage.googleapis.com"));
    ag_arena_free(&arena);
}

static void a_profile_is_read_as_amazons_tools_read_it(void **state)
{
    (void)state;
    ag_arena arena = {0};
    ag_profile profile = {"ours", .credentials = AG_STR("[ours]\n  KEY = a#b=c ; why\r\n#key=no\n[other]\nkey=d"),
                          .config = AG_STR("[ profile  ours ]\nkey=e\nregion=outer\ns3 =\n  region = inner\nlast=f")};
    assert_string_equal(ag_profile_value(&profile, "key", &arena), "a#b=c");
    assert_string_equal(ag_profile_value(&profile, "region", &arena), "outer");
    assert_string_equal(ag_profile_value(&profile, "last", &arena), "f");
    assert_null(ag_profile_value(&profile, "s3", &arena));
    profile.name = "our";
    assert_false(ag_profile_exists(&profile));
    ag_arena_free(&arena);
}

static void a_containers_token_goes_only_nearby_or_over_tls(void **state)
{
    (void)state;
    static const char *const allowed[] = {"http://127.1.2.3:80/x", "http://localhost/x", "http://[::1]/x",
                                          "http://169.254.170.23/v1", "https://keys.example/x"};
    static const char *const refused[] = {"http://keys.example/x", "http://127.0.0.1.example/x",
                                          "http://127.0.0.1@keys.example/x", "http://10.0.0.1/x", "nonsense"};
    for (size_t i = 0; i < AG_COUNT(allowed); i++)
        assert_true(ag_is_container_url(allowed[i]));
    for (size_t i = 0; i < AG_COUNT(refused); i++)
        assert_false(ag_is_container_url(refused[i]));
}

static void keys_are_renewed_before_they_end(void **state)
{
    (void)state;
    const int64_t second = 1000, minute = 60 * second;
    assert_int_equal(ag_keys_renewal_wait(60 * minute, false), 55 * minute);
    assert_int_equal(ag_keys_renewal_wait(6 * minute, false), 3 * minute);
    assert_int_equal(ag_keys_renewal_wait(5 * minute, true), 10 * second);
    assert_int_equal(ag_keys_renewal_wait(4 * second, true), 2 * second);
    assert_int_equal(ag_keys_renewal_wait(1, true), second / 2);
}

#define PAGE(content) AG_STR("<ListBucketResult>" content "</ListBucketResult>")
#define OBJECT(key, size) \
    "<Contents><Key>" key "</Key><Size>" size "</Size><LastModified>1970-01-01T00:00:01.5Z</LastModified></Contents>"

static void keys_are_decoded_only_if_the_page_says_so(void **state)
{
    (void)state;
    ag_arena arena = {0};
    ag_s3_page page;
    ag_error err;
    assert_true(
        ag_s3_page_parse(PAGE(OBJECT("a+b%2B&amp;", "7") "<EncodingType>url</EncodingType>"), &arena, &page, &err));
    assert_string_equal(page.items->name, "a b+&");
    assert_int_equal(page.items->size, 7);
    assert_true(ag_s3_page_parse(PAGE(OBJECT("a+b%2B", "7")), &arena, &page, &err));
    assert_string_equal(page.items->name, "a+b%2B");
    ag_arena_free(&arena);
}

static void a_doubtful_page_is_never_taken_for_an_empty_one(void **state)
{
    (void)state;
    const ag_str pages[] = {
        AG_STR(""),
        AG_STR("<html/>"),
        AG_STR("<ListBucketResult>"),
        AG_STR("<!DOCTYPE a [<!ENTITY b \"c\">]><ListBucketResult/>"),
        PAGE("<IsTruncated>true</IsTruncated>"),
        PAGE("<Contents/>"),
        PAGE(OBJECT("a", "-1")),
        PAGE(OBJECT("a", "99999999999999999999")),
    };
    ag_arena arena = {0};
    for (size_t i = 0; i < AG_COUNT(pages); i++) {
        ag_error err;
        assert_false(ag_s3_page_parse(pages[i], &arena, &(ag_s3_page){0}, &err));
        assert_int_equal(err.code, AG_IO);
    }
    ag_arena_free(&arena);
}

static void xml_is_nested_only_so_deeply(void **state)
{
    (void)state;
    ag_arena arena = {0};
    ag_str text = AG_STR("<a b='c'/>");
    for (int depth = 1; depth <= 40; depth++) {
        assert_int_equal(ag_xml_parse(text, &arena, &(ag_error){0}) != NULL, depth <= 32);
        text = ag_arena_printf(&arena, "<a>%s</a>", text.ptr);
    }
    ag_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_signature_is_amazons),
        cmocka_unit_test(the_endpoint_and_style_follow_from_the_names),
        cmocka_unit_test(a_session_token_is_not_for_an_s3_endpoint_at_google),
        cmocka_unit_test(a_profile_is_read_as_amazons_tools_read_it),
        cmocka_unit_test(a_containers_token_goes_only_nearby_or_over_tls),
        cmocka_unit_test(keys_are_renewed_before_they_end),
        cmocka_unit_test(keys_are_decoded_only_if_the_page_says_so),
        cmocka_unit_test(a_doubtful_page_is_never_taken_for_an_empty_one),
        cmocka_unit_test(xml_is_nested_only_so_deeply),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
