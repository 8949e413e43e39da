#include "record/supervise.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "record/launch.h"
#include "record/scratch.h"

/* After this long, a process that outlives the command may be a server that will never end. */
enum { PATIENCE_MS = 5000 };
enum { READ_END, WRITE_END };

struct supervisor {
	struct streams streams;
	int children; /* readable when one has ended */
	int output[2], input[2];
	off_t fed; /* how much of the saved input this run has had */
	pid_t command;
	int status;
	int64_t note_due;
};

static int64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

bool relay(int from, int to, const char *label)
{
	char bytes[64 << 10];
	const ssize_t size = read(from, bytes, sizeof bytes);

	for (ssize_t done = 0; to >= 0 && done < size;) {
		const ssize_t written = write(to, bytes + done, (size_t)(size - done));

		if (written >= 0)
			done += written;
		else if (errno != EAGAIN || poll(&(struct pollfd){to, POLLOUT}, 1, -1) < 0)
			cli_fail_errno(label);
	}
	return size > 0;
}

static void close_end(int *fd)
{
	close(*fd);
	*fd = -1;
}

/* Input is read only as the command takes it, since a pipe that nobody needs may never end. */
static struct pollfd next_input(const struct supervisor *self)
{
	if (self->input[WRITE_END] < 0)
		return (struct pollfd){.fd = -1};
	if (self->fed < lseek(self->streams.saved_input, 0, SEEK_END))
		return (struct pollfd){self->input[WRITE_END], POLLOUT};
	return (struct pollfd){self->streams.input, POLLIN};
}

static void feed(struct supervisor *self)
{
	char bytes[PIPE_BUF];
	const ssize_t size = pread(self->streams.saved_input, bytes, sizeof bytes, self->fed);

	if (size > 0 && write(self->input[WRITE_END], bytes, (size_t)size) == size)
		self->fed += size;
	else if (size != 0)
		cli_fail_errno("standard input");
	else if (!relay(self->streams.input, self->streams.saved_input, "standard input"))
		close_end(&self->input[WRITE_END]);
}

static void start(struct supervisor *self, const struct recording *recording, const char *run)
{
	const bool feeds = self->streams.saved_input >= 0;
	sigset_t child;

	sigemptyset(&child);
	sigaddset(&child, SIGCHLD);
	sigprocmask(SIG_BLOCK, &child, NULL);
	adopt_orphans();
	launch_prepare(run);
	if ((self->children = signalfd(-1, &child, SFD_CLOEXEC)) < 0 ||
	    pipe2(self->output, O_CLOEXEC) != 0 || (feeds && pipe2(self->input, O_CLOEXEC) != 0) ||
	    (self->command = fork()) < 0)
		cli_fail_errno("starting Valgrind");
	if (self->command == 0) {
		dup2(feeds ? self->input[READ_END] : self->streams.input, STDIN_FILENO);
		dup2(self->output[WRITE_END], STDOUT_FILENO);
		dup2(self->streams.errors, STDERR_FILENO);
		launch(recording, run);
	}
	close_end(&self->output[WRITE_END]);
}

static bool ended_well(int status, const struct recording *recording)
{
	return WIFEXITED(status) && WEXITSTATUS(status) == recording->status;
}

/* Returns whether there is anything left to wait for. */
static bool reap(struct supervisor *self, const struct recording *recording)
{
	int status;
	pid_t ended;

	while ((ended = waitpid(-1, &status, WNOHANG)) > 0) {
		if (ended != self->command)
			continue;
		self->command = 0;
		self->status = status;
		self->note_due = now_ms() + PATIENCE_MS;
	}
	return ended == 0 && (self->command > 0 || ended_well(self->status, recording));
}

static void attend(struct supervisor *self, int64_t until)
{
	struct pollfd ready[] = {
		{self->children, POLLIN}, {self->output[READ_END], POLLIN}, next_input(self)};
	const int64_t left = until - now_ms();

	if (poll(ready, COUNT_OF(ready), left < 0 ? 0 : left > INT_MAX ? INT_MAX : (int)left) <= 0)
		return;
	if (ready[0].revents)
		relay(self->children, -1, NULL);
	if (ready[1].revents && !relay(ready[1].fd, self->streams.output, "standard output"))
		close_end(&self->output[READ_END]);
	if (ready[2].revents)
		feed(self);
}

/* False if the time ran out. */
static bool await_all(struct supervisor *self, const struct recording *recording)
{
	const int64_t deadline =
		recording->timeout_ms ? now_ms() + (int64_t)recording->timeout_ms : INT64_MAX;

	while (reap(self, recording)) {
		if (now_ms() >= deadline)
			return false;
		if (now_ms() >= self->note_due) {
			cli_note("the command has ended; waiting for the processes that it left running");
			self->note_due = INT64_MAX;
		}
		attend(self, deadline < self->note_due ? deadline : self->note_due);
	}
	return true;
}

static void finish(struct supervisor *self)
{
	kill_descendants();
	/* A process that is no descendant may have been handed the pipe. */
	fcntl(self->output[READ_END], F_SETFL, O_NONBLOCK);
	while (relay(self->output[READ_END], self->streams.output, "standard output"))
		continue;
	close(self->children);
	close(self->output[READ_END]);
	close(self->input[READ_END]);
	close(self->input[WRITE_END]);
}

bool supervise(const struct recording *recording, const char *run, struct streams streams,
               struct cg_error *error)
{
	struct supervisor self = {.streams = streams, .input = {-1, -1}, .note_due = INT64_MAX};

	start(&self, recording, run);

	const bool in_time = await_all(&self, recording);
	finish(&self);
	if (!in_time)
		return cli_error(error, CG_ERROR_RESOURCE, NULL, 0, "%s at the timeout of %s s",
		                 self.command ? "the command was still running"
		                              : "the command had ended, but not all that it started,",
		                 recording->timeout_text);
	if (WIFSIGNALED(self.status))
		return cli_error(error, CG_ERROR_IO, NULL, 0, "the command was killed by signal %d (%s)",
		                 WTERMSIG(self.status), strsignal(WTERMSIG(self.status)));
	return ended_well(self.status, recording) ||
	       cli_error(error, CG_ERROR_IO, NULL, 0, "the command exited with status %d, not %d",
	                 WEXITSTATUS(self.status), recording->status);
}
