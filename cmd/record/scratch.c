#include "record/scratch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/cli.h"

enum { GRACE_MS = 1000, STEP_MS = 10 };

void adopt_orphans(void)
{
	if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0)
		cli_fail_errno("prctl");
}

/* The file reads "PID (NAME) STATE PARENT ...", where the name may hold anything. */
static bool is_child(pid_t pid)
{
	char text[256];

	snprintf(text, sizeof text, "/proc/%d/stat", pid);

	const int fd = open(text, O_RDONLY | O_CLOEXEC);
	const ssize_t size = read(fd, text, sizeof text - 1);
	close(fd);
	text[size > 0 ? size : 0] = '\0';

	const char *name_end = strrchr(text, ')');
	return name_end && strtol(name_end + strlen(") S "), NULL, 10) == getpid();
}

/* With `asked`, each child gets one SIGTERM; without, SIGKILL. False if none can be reached. */
static bool signal_children(struct cg_table *asked)
{
	DIR *processes = opendir("/proc");
	bool reached = false;

	for (const struct dirent *entry; processes && (entry = readdir(processes));) {
		const pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);

		if (pid <= 0 || !is_child(pid))
			continue;
		reached |= kill(pid, !asked                                  ? SIGKILL
		                     : cg_table_find(asked, &pid) == CG_NONE ? SIGTERM
		                                                             : 0) == 0;
		if (asked)
			cg_table_add(asked, &pid);
	}
	if (processes)
		closedir(processes);
	return reached;
}

static bool has_children(void)
{
	pid_t ended;

	while ((ended = waitpid(-1, NULL, WNOHANG)) > 0)
		continue;
	return ended == 0;
}

/*
 * A child's number is not reused until it is waited for, so no stranger can be hit. SIGTERM comes
 * first so that make, for one, can delete the target that it had half written.
 */
void kill_descendants(void)
{
	struct cg_table *asked = cli_need(cg_table_new(sizeof(pid_t), 1));

	for (int ms = 0; has_children() && signal_children(ms < GRACE_MS ? asked : NULL); ms += STEP_MS)
		usleep(STEP_MS * 1000);
	cg_table_free(asked);
}

bool make_parents(const char *path)
{
	char *copy = cli_format("%s", path);
	bool made = true;

	for (char *slash = copy; made && (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		made = mkdir(copy, 0777) == 0 || errno == EEXIST;
		*slash = '/';
	}
	free(copy);
	return made;
}

/* NOLINTNEXTLINE(misc-no-recursion): the limit on open files bounds the depth. */
static void remove_at(int parent, const char *name)
{
	if (unlinkat(parent, name, 0) == 0)
		return;

	const int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	DIR *directory = fd < 0 ? NULL : fdopendir(fd);
	if (!directory)
		return;
	/* Some builds make their directories read-only. */
	fchmod(fd, S_IRWXU);
	for (const struct dirent *entry; (entry = readdir(directory));)
		if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
			remove_at(fd, entry->d_name);
	closedir(directory);
	unlinkat(parent, name, AT_REMOVEDIR);
}

void remove_tree(const char *path)
{
	remove_at(AT_FDCWD, path);
}

/* Under nohup, say, a signal is ignored, and must stay so. */
static sigset_t signals_to_await(void)
{
	static const int interrupts[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	for (size_t i = 0; i < COUNT_OF(interrupts); i++) {
		struct sigaction action;

		if (sigaction(interrupts[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
			sigaddset(&signals, interrupts[i]);
	}
	return signals;
}

/* Passes interrupts on to the child until it has ended, and returns its status. */
static int await_child(pid_t child, const sigset_t *signals)
{
	int status = 0;

	while (waitpid(child, &status, WNOHANG) == 0) {
		const int received = sigwaitinfo(signals, NULL);

		if (received > 0 && received != SIGCHLD)
			kill(child, received);
	}
	return status;
}

static noreturn void end_like(int status, const sigset_t *signals)
{
	if (WIFSIGNALED(status)) {
		(void)raise(WTERMSIG(status));
		sigprocmask(SIG_UNBLOCK, signals, NULL);
	}
	_exit(WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_TROUBLE);
}

static const char *make_directory(void)
{
	const char *chosen = getenv("TMPDIR"), *parent = chosen && *chosen ? chosen : "/tmp";
	const char *absolute = realpath(parent, NULL);
	const char *directory = absolute ? mkdtemp(cli_format("%s/cg-XXXXXX", absolute)) : NULL;

	if (!directory)
		cli_fail_errno(parent);
	return directory;
}

const char *scratch_open(void)
{
	const sigset_t signals = signals_to_await();

	/* While this is ignored, children leave no status. */
	(void)signal(SIGCHLD, SIG_DFL);
	sigprocmask(SIG_BLOCK, &signals, NULL);

	/* This process may have inherited children, as from `> >(tee log)`, which are not ours to kill.
	 */
	const pid_t cleaner = fork();
	if (cleaner < 0)
		cli_fail_errno("fork");
	if (cleaner > 0)
		end_like(await_child(cleaner, &signals), &signals);
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	adopt_orphans();

	const char *directory = make_directory();
	const pid_t tool = fork();
	if (tool < 0) {
		rmdir(directory);
		cli_fail_errno("fork");
	}
	if (tool > 0) {
		const int status = await_child(tool, &signals);

		kill_descendants();
		remove_tree(directory);
		end_like(status, &signals);
	}
	sigprocmask(SIG_UNBLOCK, &signals, NULL);
	return directory;
}
