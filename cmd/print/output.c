#include "print/output.h"

#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/files.h"

/* For the signal handler. A tool has one output. */
static const char *volatile unfinished;

static void remove_and_die(int signal_number)
{
	if (unfinished)
		unlink(unfinished);
	raise(signal_number);
}

static void remove_on_signals(const char *path)
{
	static const int signals[] = {SIGHUP, SIGINT, SIGTERM};
	const struct sigaction action = {.sa_handler = remove_and_die, .sa_flags = (int)SA_RESETHAND};

	unfinished = path;
	for (size_t i = 0; i < COUNT_OF(signals); i++)
		if (signal(signals[i], SIG_IGN) != SIG_IGN)
			sigaction(signals[i], &action, NULL);
}

/* What has gone down a pipe may end with a whole part, so it gets a line that no reader accepts. */
static void abandon(void *context)
{
	struct output *output = context;

	if (output->temporary) {
		unlink(output->temporary);
	} else if (output->out->started) {
		out_string(output->out, "\nincomplete=the program that wrote this failed\n");
		out_flush(output->out);
	}
}

/* On a terminal, names are escaped as in any other output. */
static bool show(void *out, const char *bytes, size_t size)
{
	for (const char *end = bytes + size, *newline; bytes < end; bytes = newline + 1) {
		newline = memchr(bytes, '\n', (size_t)(end - bytes));
		out_name(out, (struct cg_text){bytes, (size_t)((newline ? newline : end) - bytes)});
		if (!newline)
			break;
		out_char(out, '\n');
	}
	return true;
}

static noreturn void refuse(const char *path)
{
	cli_fail_at(CG_ERROR_IO, path, 0, "the file exists; --force replaces it");
}

static mode_t usual_mode(void)
{
	const mode_t mask = umask(0);

	umask(mask);
	return 0666 & ~mask;
}

static int open_file(struct output *output)
{
	struct stat status;
	const bool exists = stat(output->path, &status) == 0;

	if (exists && !S_ISREG(status.st_mode))
		return open(output->path, O_WRONLY | O_CLOEXEC);
	if (exists && !output->force)
		refuse(output->path);
	/* A symbolic link is followed, not replaced. */
	if (exists && !(output->path = realpath(output->path, NULL)))
		return -1;

	char *temporary =
		cli_format("%s/" OUTPUT_TEMPORARY_PREFIX "XXXXXX", dirname(cli_format("%s", output->path)));
	const int fd = mkostemp(temporary, O_CLOEXEC);
	if (fd < 0)
		return -1;
	output->temporary = temporary;
	remove_on_signals(temporary);
	return fchmod(fd, exists ? status.st_mode & 0777 : usual_mode()) == 0 ? fd : -1;
}

struct output *output_open(const struct cg_names *names, const char *path, bool force,
                           bool spell_names)
{
	struct output *output = cli_allocate(1, sizeof *output);
	const bool is_file = path && strcmp(path, "-") != 0;

	*output = (struct output){
		.out = is_file ? out_new(-1, path) : out_stdout(), .path = path, .force = force};
	cli_on_failure(abandon, output);
	if (is_file && (output->out->fd = open_file(output)) < 0)
		cli_fail_errno(path);
	output->writer = cli_need(
		cg_writer_new(names, spell_names, output->out->terminal ? show : out_sink, output->out));
	return output;
}

void output_check(bool written, const struct cg_error *error)
{
	if (!written)
		cli_fail(error);
}

void output_commit(struct output *output)
{
	struct cg_error error;

	output_check(cg_write_flush(output->writer, &error), &error);
	out_flush(output->out);
	if (output->temporary && fsync(output->out->fd) != 0)
		cli_fail_errno(output->out->label);
	out_close(output->out);
	if (!output->temporary)
		return;
	/* Someone else may have made the file meanwhile. */
	if (!output->force && access(output->path, F_OK) == 0)
		refuse(output->path);
	if (rename(output->temporary, output->path) != 0)
		cli_fail_errno(output->out->label);
}
