/* Everything that goes to standard error. */
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "print/json.h"

enum { PROGRESS_DELAY_MS = 1000, PROGRESS_PERIOD_MS = 100, PROGRESS_NAME_WIDTH = 40 };

/* A process has one standard error. Nothing here allocates, so running out of memory can be told.
 */
static struct {
	const char *tool;
	bool json, failing;
	void (*last_words)(void *context);
	void *context;
	struct out out;
	bool progress_shown;
	int64_t progress_due;
} state;

static int64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void cli_start_diagnostics(const char *tool, bool json)
{
	state.tool = tool;
	state.json = json;
	state.out.at = state.out.buffer;
	state.out.fd = STDERR_FILENO;
	state.progress_due = isatty(STDERR_FILENO) ? now_ms() + PROGRESS_DELAY_MS : INT64_MAX;
}

void cli_on_failure(void (*last_words)(void *context), void *context)
{
	state.last_words = last_words;
	state.context = context;
}

/* There is nowhere to report a failure to write here. */
static void send(void)
{
	struct out *out = &state.out;
	const ssize_t written = write(out->fd, out->buffer, (size_t)(out->at - out->buffer));

	(void)written;
	out->at = out->buffer;
}

static void erase_progress(void)
{
	if (state.progress_shown)
		out_string(&state.out, "\r\033[K");
	state.progress_shown = false;
}

void cli_progress(const char *input, uint64_t bytes)
{
	if (input ? state.progress_due == INT64_MAX || now_ms() < state.progress_due
	          : !state.progress_shown)
		return;
	erase_progress();
	if (input) {
		char *name = printable(cg_text_of(input));

		shorten_path(name, PROGRESS_NAME_WIDTH);
		out_format(&state.out, "%s: reading %s: %" PRIu64 " MB", state.tool, name, bytes / 1000000);
		free(name);
		state.progress_shown = true;
		state.progress_due = now_ms() + PROGRESS_PERIOD_MS;
	}
	send();
}

struct report {
	const char *level; /* error, warning or note */
	const char *kind;  /* NULL for a note */
	const char *file;
	uint64_t line;
	const char *message, *advice;
};

static struct cg_text bounded(const char *string)
{
	return (struct cg_text){string, strnlen(string, 4096)};
}

static void put_json(const struct report *report)
{
	struct json json = {.out = &state.out};

	json_open(&json, NULL, '{');
	json_open(&json, report->level, '{');
	if (report->kind)
		json_string(&json, "kind", report->kind);
	if (report->file)
		json_text(&json, "file", bounded(report->file));
	else
		json_null(&json, "file");
	if (report->line)
		json_number(&json, "line", report->line);
	else
		json_null(&json, "line");
	json_key(&json, "message");
	out_char(json.out, '"');
	out_json_text(json.out, cg_text_of(report->message));
	out_string(json.out, report->advice ? report->advice : "");
	out_string(json.out, "\"}}");
}

static void put_text(const struct report *report)
{
	struct out *out = &state.out;

	out_string(out, state.tool);
	out_string(out, ": ");
	if (report->file) {
		out_name(out, bounded(report->file));
		if (report->line) {
			out_char(out, ':');
			out_cost(out, report->line);
		}
		out_string(out, ": ");
	}
	out_string(out, strcmp(report->level, "error") == 0 ? report->kind : report->level);
	out_string(out, ": ");
	out_name(out, cg_text_of(report->message));
	out_string(out, report->advice ? report->advice : "");
}

static void tell(struct report report)
{
	erase_progress();
	if (state.json)
		put_json(&report);
	else
		put_text(&report);
	out_char(&state.out, '\n');
	send();
}

static noreturn void fail(struct report report)
{
	if (!state.failing) {
		state.failing = true;
		tell(report);
		if (state.last_words)
			state.last_words(state.context);
	}
	/* The reader's threads may still run, so nothing is to be torn down under them. */
	_exit(STATUS_TROUBLE);
}

noreturn void cli_fail(const struct cg_error *error)
{
	fail((struct report){
		"error", cg_error_kind_name(error->kind), error->file, error->line, error->message,
		error->partial_helps ? "; --partial reads the records that are whole" : NULL});
}

#define FORMAT_INTO(buffer, format) \
	do { \
		va_list arguments; \
		va_start(arguments, format); \
		vsnprintf(buffer, sizeof(buffer), format, arguments); \
		va_end(arguments); \
	} while (0)

bool cli_error(struct cg_error *error, enum cg_error_kind kind, const char *file, uint64_t line,
               const char *format, ...)
{
	*error = (struct cg_error){.kind = kind, .file = file, .line = line};
	FORMAT_INTO(error->message, format);
	return false;
}

noreturn void cli_fail_at(enum cg_error_kind kind, const char *file, uint64_t line,
                          const char *format, ...)
{
	struct cg_error error = {.kind = kind, .file = file, .line = line};

	FORMAT_INTO(error.message, format);
	cli_fail(&error);
}

noreturn void cli_fail_errno(const char *file)
{
	cli_fail_at(CG_ERROR_IO, file, 0, "%s", strerror(errno));
}

noreturn void cli_fail_usage(const char *format, ...)
{
	struct cg_error error;

	FORMAT_INTO(error.message, format);
	fail((struct report){"error", "usage", .message = error.message});
}

void cli_warn(const struct cg_error *warning)
{
	tell((struct report){"warning", cg_error_kind_name(warning->kind), warning->file, warning->line,
	                     warning->message, NULL});
}

void cli_note(const char *format, ...)
{
	struct cg_error note;

	FORMAT_INTO(note.message, format);
	tell((struct report){"note", .message = note.message});
}
