#include "cli/help.h"

void ag_print_overview(FILE *out)
{
    fprintf(out, "Usage: afterglow COMMAND [ARGUMENT]...\n\nA history server for Apache Spark.\n\nCommands:\n");
    for (const ag_command *const *command = ag_commands; *command; command++) {
        ag_str summary = ag_str_first_line(ag_str_of((*command)->summary));
        fprintf(out, "  %-10s %.*s\n", (*command)->name, AG_FMT(summary));
    }
    fprintf(out,
            "\n`afterglow COMMAND --help` lists a command's options, and `afterglow --version` gives the version.\n");
}

void ag_print_help(const ag_command *command, const ag_invocation *defaults)
{
    enum { NAME_WIDTH = 29 };
    printf("Usage: afterglow %s %s [OPTION]...\n\n%s\n\nOptions:\n", command->name, command->operands,
           command->summary);
    AG_EACH (option, defaults->options) {
        const ag_option *row = option->row;
        if (!row->name)
            continue;
        int width = printf("  --%s %s", row->name, row->value_name ? row->value_name : "");
        printf("%*s  %s", AG_MAX(NAME_WIDTH - width, 0), "", row->help);
        if (row->fallback)
            printf(" (%s)", row->fallback);
        printf("\n");
    }
}
