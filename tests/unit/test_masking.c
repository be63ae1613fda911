/* In these texts, what stands between « and » is a secret, and everything else must stay. */
#include "redact/masker.h"
#include "redact/secrets.h"
#include "tests/unit/support.h"

static ag_arena arena;

static ag_str with_secrets_as(const char *marked, const char *replacement)
{
    ag_buf text = {0};
    for (const char *open; (open = strstr(marked, "«"));) {
        const char *secret = open + strlen("«"), *close = strstr(secret, "»");
        ag_buf_add(&text, marked, (size_t)(open - marked));
        ag_buf_add_str(&text, replacement ? ag_str_of(replacement) : (ag_str){secret, (size_t)(close - secret)});
        marked = close + strlen("»");
    }
    ag_buf_add_str(&text, ag_str_of(marked));
    ag_str kept = ag_arena_str(&arena, ag_buf_str(&text));
    ag_buf_free(&text);
    return kept;
}

static void check_all(const ag_masker *masker, const char *const *texts)
{
    int wrong = 0;
    for (; *texts; texts++) {
        ag_str expected = with_secrets_as(*texts, AG_REDACTED);
        ag_str once = ag_mask_text(masker, with_secrets_as(*texts, NULL), &arena);
        if (!ag_str_eq(once, expected) || !ag_str_eq(ag_mask_text(masker, once, &arena), expected)) {
            print_error("%s\n    became %s\n", *texts, ag_mask_text(masker, once, &arena).ptr);
            wrong++;
        }
    }
    ag_arena_free(&arena);
    assert_int_equal(wrong, 0);
}
#define CHECK(masker, ...) check_all(masker, (const char *const[]){__VA_ARGS__, NULL})

static void a_value_beside_a_secret_name_is_masked(void **state)
{
    (void)state;
    CHECK(NULL, "OPENAI_API_KEY=«abc» next", "-Dpwd=«x» -Da=b", "-Dfs.azure.account.key.acct.dfs.example=«a+b/c==»",
          "STRIPE_KEY=«hush»", "PGPASSWORD=«hush» psql", "sfPassword=«hush»,sfUser=ann", "es.net.http.auth.pass=«hush»",
          "pem_private_key -> «hush», user -> ann)", "Map(secret -> «hush»)", "password->«hush»",
          "run(['tool', '--password', '«x»', '--user', 'ann'])", "tool --api-key «hush» --user ann",
          "List(--password, «hush», --user, ann)", "tool --password=«hush»",
          "OPTIONS (url 'jdbc:x', user 'app', password '«it''s»')", "OPTIONS (token '«word»')",
          "OPTIONS ('password' = '«a b»')", "OPTIONS (\n  `fs.s3a.secret.key` \"«hush»\")",
          "CREATE USER ann WITH PASSWORD '«word»'", "CREATE USER ann IDENTIFIED BY '«word»'",
          "SET fs.azure.account.key.a.dfs.example=«hush»", "SET my.password = «hush»", "SET `a.b.password`=«hush»;",
          "Arguments: (my.db.password,Some(«a (b) c»))", "(spark.db.password,«hush»)", "Filter (password#3 = «hush»)",
          "PushedFilters: [EqualTo(password,«hush»)]", ".option(\"password\", \"«word»\").load()",
          "os.environ['DB_PASSWORD'] = '«word»'", "connect(password=b'«hush»', user='ann')",
          "password = \"\"\"«a1\"b»\"\"\"", "{\"client_secret\":\"«word»\",\"user\":\"ann\"}",
          "{\\\"token\\\": \\\"«word»\\\"}", "password=\"«ab\\\"cd»\";",
          "query: \"OPTIONS (password \\'«a\\\\\\'b»\\')\"", "options {\n key: \"password\"\n value: \"«word»\"\n}",
          "{\"name\":\"DB_PASSWORD\",\"value\":\"«word»\"}", "EnvVar(name=API_TOKEN, value=«word», valueFrom=null)",
          "<password>«word»</password>", "<name>fs.s3a.secret.key</name>\n  <value>«word»</value>",
          "password: «word»\nuser: ann", "X-Api-Key: «word»", "login with token «a1b2c3d4» failed",
          "Authorization: Basic «dXNlcg»", "{'Authorization': '«Bearer x»'}", "a.zookeeper.auth.digest=«ann:word»",
          "ssl.key.passphrase=«word»", "OPTIONS (password '«cut sho...»", "password=«p&ss;w,rd» next",
          "(password=«a(b)c»)", "password=«it's».", "select f('«word»') as password",
          "Project [id#1, «word» AS api_key#2]", "aes_encrypt(concat(a, b), '«0123456789abcdef»')",
          "aes_decrypt(cast(a#1 as binary), «0x3031», GCM)");
}

static void a_secret_is_masked_by_its_form(void **state)
{
    (void)state;
    CHECK(NULL, "jdbc:postgresql://etl:«hush»@db/sales", "redis://:«hush»@cache:6379", "s3a://key:«12/a+b»@bucket/x",
          "mongodb+srv://ann:«p@ss»@cluster/db", "https://ann:«1234567/x»@host",
          "jdbc:mysql://db/x?user=a&password=«x»&ssl=true",
          "jdbc:mysql://address=(host=db)(user=ann)(password=«hush»)/x",
          "jdbc:sqlserver://db;user=etl;pwd={«a;b}}c»};encrypt=true", "jdbc:db2://db:50000/x:user=ann;password=«hush»;",
          "jdbc:teradata://db/USER=ann,PASSWORD=«hush»,TMODE=ANSI", "jdbc:hive2://db/;AuthMech=3;UID=token;PWD=«/hush»",
          "jdbc:oracle:thin:reader/«hush»@//db.example:1521/sales", "jdbc:oracle:oci:ann/«p@ss»@db:1521:x",
          "jdbc:oracle:thin:ann/\"«a b@c»\"@db", "https://a.blob.example/c?sv=2020&sig=«a%2Bb%3D»&sp=r",
          "https://b.example/k?X-Amz-Credential=«A%2F1»&X-Amz-Signature=«ab12»", "https://maps.example/?key=«a1b2c3d4»",
          "AccountName=a;AccountKey=«ab+c==»;EndpointSuffix=example", "url=x%3Fpassword%3D«hush»%26user%3Dann",
          "https://«a1b2c3d4e5f6a7b8c9d0e1»@git.example/repo", "sent Bearer «a1b2.c3-d4» and got 401",
          "-----BEGIN RSA PRIVATE KEY-----«\nMIIab\ncd\n»-----END RSA PRIVATE KEY-----",
          "-----BEGIN PRIVATE KEY-----«\\nMIIab cut...»", "id «AKIA0000000000000000» is unknown",
          "«eyJhbGciOiJub25lIn0.eyJzdWIiOiJhbm4ifQ.c2ln» expired", "https://hooks.slack.com/services/«T0/B0/abc»");
}

static void ordinary_words_columns_users_and_hosts_stay(void **state)
{
    (void)state;
    CHECK(NULL, "SELECT prompt_tokens, token, password FROM usage WHERE prompt_tokens = 5 AND max_tokens=100",
          "SELECT token, address1 FROM a JOIN b ON a.token = b.token AND a.password=b.password AND a.key = b.key",
          "df.select(\"token\", \"user_id\")", "['password', 'email']", "INSERT INTO t (token,name)",
          "Project [token#1, password#2L, key#3]", "Filter (token#1 = word) AND (password#2 = other#14)",
          "struct<password:string,token:decimal(10,2),col1:int>", " |-- password: string (nullable = true)",
          "CREATE TABLE t (token VARCHAR(255), password STRING)", "WHERE token = 'hello' AND order_key='a1b2c3d4'",
          "Unexpected token 'FROM'", "Unexpected token: FROM", "secret \"db-creds\" not found",
          "Access denied for user 'ann'@'db' (using password: YES)", "The password is wrong",
          "Invalid password: too short", "SecretManager$InvalidToken: token is expired", "token = fetch_token2(x)",
          "connect(password=args.password)", "password = db_password",
          "tokenizer=bert-base-v2 token_type=bearer secretName=db-1 pass=2 token=5", "ssl.key.password = [hidden]",
          "password=${DB_PASSWORD}", "--password --verbose", "export PWD=\"/data/1\"", "jdbc:hive2://db/;auth=noSasl",
          "jdbc:oracle:thin:@//db:1521/x", "abfss://container@account.example/a", "hdfs://namenode:8020/user/ann@REALM",
          "spark://Scheduler@host:7077", "http://[::1]:8042/ann@corp", "mongodb://a:27017,b:27017/x?appName=ann@corp",
          "/lib/token-provider.jar:lib1/a.jar:/lib/a_secret:/lib/b1.jar",
          "Project [pw#1 AS password#2, trim(a#3, None) AS pwd#4]", "select pw as password, 'a' as token",
          "aes_encrypt(a, key)", "Basic authentication and Bearer tokens",
          "-----BEGIN CERTIFICATE-----\nMII\n-----END CERTIFICATE-----", "task-0123456789abcdef0123456789abcdef0123",
          "at org.apache.hadoop.security.token.Token.renew(Token.java:490)");
}

static ag_masker *masker_from(ag_secrets *secrets)
{
    ag_masker *masker = ag_masker_new(secrets->values);
    ag_secrets_free(secrets);
    return masker;
}

static void a_value_that_is_named_once_is_masked_everywhere(void **state)
{
    (void)state;
    ag_text_entry settings[] = {
        {AG_STR("spark.db.password"), AG_STR("spark")},
        {AG_STR("spark.db.url"), AG_STR("pg://ann:p%40ss-w0rd@db")},
        {AG_STR("spark.api.key"), AG_STR("0123abcd4567efgh")},
        {AG_STR("spark.other.key"), AG_STR("4567efgh89ij")},
        {AG_STR("spark.zk.auth.digest"), AG_STR("ann:s3same")},
        {AG_STR("spark.x.token.mode"), AG_STR("cluster")},
        {AG_STR("spark.sql.partition.key"), AG_STR("region_1")},
        {AG_STR("spark.pem.private.key"),
         AG_STR("-----BEGIN PRIVATE KEY-----\nMIIline1\nMIIline2\n-----END PRIVATE KEY-----")},
    };
    ag_secrets secrets = {0};
    ag_learn_from_settings(&secrets, (ag_text_map){settings, AG_COUNT(settings)});
    ag_learn_from_text(&secrets, AG_STR("query: \"OPTIONS (password \\'caf\\303\\251-1\\')\""));
    ag_masker *masker = masker_from(&secrets);
    CHECK(masker, "org.apache.spark.B: spark.x refused «spark».", "«p@ss-w0rd» and «p%40ss-w0rd»",
          "rdd_«0123abcd4567efgh»_1", "«0123abcd4567efgh89ij»", "select '«0123abcd45»...", "0123abcd45 is another",
          "«s3same»", "cluster region_1", "«MIIline2»", "«café-1»");
    assert_str(ag_mask_identifier(masker, AG_STR("spark"), &arena), "spark");
    ag_masker_free(masker);
}

static void any_number_of_values_of_any_length_is_learnt(void **state)
{
    (void)state;
    ag_secrets secrets = {0};
    ag_buf long_one = {0};
    for (int i = 0; i < 20000; i++) {
        ag_learn_from_text(&secrets, ag_arena_printf(&arena, "SET a.password=hush-%d-x", i));
        ag_buf_printf(&long_one, "%dz", i);
    }
    ag_learn_from_text(&secrets, ag_arena_printf(&arena, "token=%.*s", AG_FMT(ag_buf_str(&long_one))));
    ag_masker *masker = masker_from(&secrets);
    assert_str(ag_mask_text(masker, ag_buf_str(&long_one), &arena), AG_REDACTED);
    CHECK(masker, "«hush-0-x» «hush-1001-x» «hush-19999-x» hush-20000-x.");
    ag_masker_free(masker);
    ag_buf_free(&long_one);
}

static void a_setting_is_masked_whole_by_its_name(void **state)
{
    (void)state;
    const char *const secret[] = {"spark.executorEnv.OPENAI_API_KEY",
                                  "fs.azure.sas.box.acct.example",
                                  "spark.sql.catalog.a.header.Authorization",
                                  "spark.sql.catalog.a.s3.access-key-id",
                                  "spark.registry.basic.auth.user.info",
                                  "spark.sql.catalog.a.credential",
                                  "spark.app.dbPass",
                                  "spark.x.token.file",
                                  "fs.s3a.encryption.key"};
    const char *const plain[] = {"fs.s3a.aws.credentials.provider", "spark.shuffle.sort.bypass", "hoodie.record.key",
                                 "fs.azure.sas.expiry.period",      "spark.kerberos.keytab",     "spark.monkey"};
    for (size_t i = 0; i < AG_COUNT(secret); i++)
        assert_str(ag_mask_setting(NULL, ag_str_of(secret[i]), AG_STR("value"), &arena), AG_REDACTED);
    for (size_t i = 0; i < AG_COUNT(plain); i++)
        assert_str(ag_mask_setting(NULL, ag_str_of(plain[i]), AG_STR("value"), &arena), "value");
}

static void patterns_of_the_users_add_to_the_rules(void **state)
{
    (void)state;
    assert_true(ag_set_redaction_patterns("^pin$", "\\d{3}-\\d{4}", &(ag_error){0}));
    CHECK(NULL, "pin=«abcd» spin=abcd password=«x» call «555-0100»");
    assert_true(ag_set_redaction_patterns(AG_DEFAULT_REDACTION, NULL, &(ag_error){0}));
    CHECK(NULL, "pin=abcd call 555-0100");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_value_beside_a_secret_name_is_masked),
        cmocka_unit_test(a_secret_is_masked_by_its_form),
        cmocka_unit_test(ordinary_words_columns_users_and_hosts_stay),
        cmocka_unit_test(a_value_that_is_named_once_is_masked_everywhere),
        cmocka_unit_test(any_number_of_values_of_any_length_is_learnt),
        cmocka_unit_test(a_setting_is_masked_whole_by_its_name),
        cmocka_unit_test(patterns_of_the_users_add_to_the_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
