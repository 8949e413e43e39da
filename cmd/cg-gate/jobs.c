#include "jobs.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "cli/spawn.h"

struct job *jobs_new(size_t count)
{
	struct job *jobs =
		mmap(NULL, count * sizeof *jobs, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	return cli_need(jobs == MAP_FAILED ? NULL : jobs);
}

/* With -e, `make; cp a b` cannot leave an old program to be measured. */
static bool build(struct job *job)
{
	const char *const shell[] = {
		"/bin/sh", "-c", "exec /bin/sh -ec -- \"$1\" >\"$0\" 2>&1", job->scratch, job->build, NULL};
	struct pool *pool = pool_new();
	struct spawned result;

	if (!spawn(pool, shell, &result))
		cli_fail_errno(shell[0]);
	if (result.status == 0)
		return true;
	strlcpy(job->failure.log, last_lines(pool, open(job->scratch, O_RDONLY | O_CLOEXEC)),
	        sizeof job->failure.log);
	return cli_error(&job->failure.error, CG_ERROR_IO, NULL, 0, "exited with status %d",
	                 result.status);
}

/* With run = lua x.lua in Lua's own tree, the gate would measure the Lua that is installed. */
static bool check_not_shadowed(const char *run, struct cg_error *error)
{
	const char *word = cli_format("%.*s", (int)strcspn(run, " \t"), run);
	struct stat status;

	if (strchr(word, '/') || stat(word, &status) != 0 || !S_ISREG(status.st_mode) ||
	    access(word, X_OK) != 0)
		return true;
	return cli_error(error, CG_ERROR_USAGE, NULL, 0,
	                 "%s would be sought on PATH, not here; write ./%s, or the other's full path",
	                 word, word);
}

static bool work(struct job *job)
{
	if (chdir(job->directory) != 0)
		return cli_error(&job->failure.error, CG_ERROR_IO, NULL, 0,
		                 "cannot enter the suite's directory: %s", strerror(errno));
	if (job->build)
		return build(job);
	return check_not_shadowed(job->recording.shell_line, &job->failure.error) &&
	       record(&job->recording, job->scratch, job->profile, false, &job->failure);
}

static void start(struct job *job, const sigset_t *blocked)
{
	/* This stands if the process ends without a word. */
	cli_error(&job->failure.error, CG_ERROR_IO, NULL, 0, "cg-gate's own process for it failed");

	const pid_t pid = fork();
	if (pid < 0)
		cli_fail_errno("fork");
	if (pid == 0) {
		sigprocmask(SIG_UNBLOCK, blocked, NULL);
		job->succeeded = work(job);
		_exit(STATUS_OK);
	}
	job->pid = pid;
}

static void show_progress(const struct job *jobs, size_t count, const char *doing, time_t started)
{
	char running[256] = "", text[512];
	size_t all = 0, left = 0;

	for (size_t i = 0; i < count; i++) {
		if (!jobs[i].label)
			continue;
		all++;
		left += jobs[i].pid >= 0;
		if (jobs[i].pid > 0) {
			strlcat(running, *running ? ", " : "", sizeof running);
			strlcat(running, jobs[i].label, sizeof running);
		}
	}
	snprintf(text, sizeof text, "cg-gate: %zu of %zu done in %lld s; %s %s", all - left, all,
	         (long long)(time(NULL) - started), doing, running);
	cli_status(text);
}

/* Returns how many jobs have ended. */
static size_t reap(struct job *jobs, size_t count)
{
	size_t ended = 0;

	for (pid_t pid; (pid = waitpid(-1, NULL, WNOHANG)) > 0; ended++)
		for (size_t i = 0; i < count; i++)
			if (jobs[i].pid == pid)
				jobs[i].pid = -1;
	return ended;
}

void jobs_run(struct job *jobs, size_t count, size_t at_once, const char *doing)
{
	const time_t started = time(NULL);
	sigset_t child;

	sigemptyset(&child);
	sigaddset(&child, SIGCHLD);
	sigprocmask(SIG_BLOCK, &child, NULL);
	for (size_t next = 0, running = 0;; running -= reap(jobs, count)) {
		for (; next < count && running < at_once; next++) {
			running += jobs[next].label != NULL;
			if (jobs[next].label)
				start(&jobs[next], &child);
		}
		if (running == 0)
			break;
		show_progress(jobs, count, doing, started);
		sigtimedwait(&child, NULL, &(struct timespec){.tv_sec = 1});
	}
	cli_status(NULL);
	sigprocmask(SIG_UNBLOCK, &child, NULL);
}
