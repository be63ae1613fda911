#include "cli/options/server.h"

#define AT(member) offsetof(ag_server_options, member)

ag_server_options ag_asked_server;

const ag_option ag_server_option_rows[] = {
    {"server", AG_OPTION_TEXT, AT(url), "URL", NULL, "ask this server in place of reading files"},
    {"token-file", AG_OPTION_TEXT, AT(token_file), "FILE", NULL, "the token to send to a server ($AFTERGLOW_TOKEN)"},
    {0},
};

const ag_option ag_wait_option_rows[] = {
    {"wait", AG_OPTION_DURATION, AT(wait), "DURATION", NULL, "wait this long for a server to list the run as ended"},
    {0},
};
