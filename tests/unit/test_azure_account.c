/* Which endpoint and secret an Azure location gets. Nothing here sends a request. */
#include "source/azure/account.h"
#include "tests/unit/support.h"

static void expect(const char *authority, const char *origin, const char *sas)
{
    ag_azure_container *container = ag_azure_container_new(authority, &(ag_error){0});
    assert_non_null(container);
    assert_string_equal(container->origin, origin);
    assert_string_equal(container->sas ? container->sas : "none", sas);
    ag_arena_free(&container->arena);
    free(container);
}

static void expect_only_the_first_account_to_get_the_token(void)
{
    expect("logs@one.dfs.core.windows.net", "https://one.blob.core.windows.net", "sig=one");
    expect("logs@two.dfs.core.windows.net", "https://two.blob.core.windows.net", "none");
}

static void a_connection_string_is_for_the_account_of_its_endpoint(void **state)
{
    (void)state;
    clearenv();
    setenv("AZURE_STORAGE_CONNECTION_STRING",
           "BlobEndpoint=https://one.blob.core.windows.net/;SharedAccessSignature=sig=one", 1);
    expect_only_the_first_account_to_get_the_token();
}

static void the_variables_are_for_the_account_of_their_endpoint(void **state)
{
    (void)state;
    clearenv();
    setenv("AZURE_STORAGE_SERVICE_ENDPOINT", "https://one.blob.core.windows.net", 1);
    setenv("AZURE_STORAGE_SAS_TOKEN", "sig=one", 1);
    expect_only_the_first_account_to_get_the_token();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_connection_string_is_for_the_account_of_its_endpoint),
        cmocka_unit_test(the_variables_are_for_the_account_of_their_endpoint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
