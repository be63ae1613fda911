#include "cli/scratch.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"

/* Returns SIGCHLD and the signals that would end this process. */
static sigset_t signals_to_watch(void)
{
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    for (size_t i = 0; i < AG_COUNT(fatal); i++) {
        struct sigaction action;
        if (!sigaction(fatal[i], NULL, &action) && action.sa_handler != SIG_IGN)
            sigaddset(&signals, fatal[i]);
    }
    return signals;
}

static _Noreturn void clean_up_after(pid_t child, const char *directory, const sigset_t *signals)
{
    int status;
    while (waitpid(child, &status, WNOHANG) != child) {
        int number = sigwaitinfo(signals, NULL);
        if (number > 0 && number != SIGCHLD)
            kill(child, number);
    }
    ag_remove_tree(directory);
    if (WIFSIGNALED(status)) {
        sigprocmask(SIG_UNBLOCK, signals, NULL);
        raise(WTERMSIG(status));
    }
    _exit(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE);
}

char *ag_scratch_directory(ag_error *err)
{
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    char *directory = ag_format("%s/afterglow-XXXXXX", parent);
    sigset_t signals = signals_to_watch(), before;
    signal(SIGCHLD, SIG_DFL); /* If it were ignored, there would be no status to wait for. */
    sigprocmask(SIG_BLOCK, &signals, &before);
    bool is_made = mkdtemp(directory);
    pid_t child = is_made ? fork() : -1;
    if (child > 0)
        clean_up_after(child, directory, &signals);
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    } else {
        ag_fail_errno(err, "cannot set up a temporary directory in %s", parent);
        if (is_made)
            rmdir(directory);
        free(directory);
        directory = NULL;
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return directory;
}
