/* Everything that goes to standard error. */
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "cli/characters.h"
#include "cli/cli.h"

enum { PROGRESS_DELAY_MS = 1000, PROGRESS_PERIOD_MS = 100, USUAL_WIDTH = 80, LONGEST_FIELD = 4096 };

/* A process has one standard error. */
static struct {
	const char *tool;
	bool json, terminal, status_shown;
	const struct report *failure;
	void (*last_words)(void *context);
	void *context;
	int64_t progress_due;
	const char *file; /* where the options come from, if not the command line */
	uint64_t line;
} state;

/* A line is written whole, and without allocating, so that running out of memory can be told. */
struct line {
	size_t size;
	char bytes[4 * LONGEST_FIELD];
};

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
	state.terminal = isatty(STDERR_FILENO);
	state.progress_due = now_ms() + PROGRESS_DELAY_MS;
}

void cli_locate(const char *file, uint64_t line)
{
	state.file = file;
	state.line = line;
}

void cli_on_failure(void (*last_words)(void *context), void *context)
{
	state.last_words = last_words;
	state.context = context;
}

__attribute__((format(printf, 2, 3))) static void put(struct line *line, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(line->bytes + line->size, sizeof line->bytes - line->size, format, arguments);
	va_end(arguments);
	line->size += strlen(line->bytes + line->size);
}

/* Writes at most `room` bytes. A line has at most two such fields. */
static void put_escaped(struct line *line, const char *string, bool json, size_t room)
{
	char *const start = line->bytes + line->size;

	for (struct cg_text rest = cg_text_of(string); rest.size > 0;) {
		const char *end = put_character(line->bytes + line->size, &rest, json);

		if ((size_t)(end - start) > room || end - start > LONGEST_FIELD)
			break;
		line->size = (size_t)(end - line->bytes);
	}
}

static void start_line(struct line *line)
{
	line->size = 0;
	if (state.status_shown) {
		put(line, "\r\033[K");
		state.status_shown = false;
	}
}

/* There is nowhere to report a failure to write here. */
static void send(const struct line *line)
{
	const ssize_t written = write(STDERR_FILENO, line->bytes, line->size);

	(void)written;
}

void cli_status(const char *text)
{
	struct winsize size = {0};
	struct line line;

	if (text ? !state.terminal : !state.status_shown)
		return;
	start_line(&line);
	if (text) {
		/* No character is wider than its bytes are many. */
		ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
		put_escaped(&line, text, false, (size.ws_col ? size.ws_col : USUAL_WIDTH) - 1U);
		state.status_shown = true;
	}
	send(&line);
}

void cli_progress(const char *input, uint64_t bytes)
{
	char text[2 * USUAL_WIDTH];

	if (!input) {
		cli_status(NULL);
	} else if (state.terminal && now_ms() >= state.progress_due) {
		snprintf(text, sizeof text, "%s: reading %.40s: %" PRIu64 " MB", state.tool,
		         cg_base_name(cg_text_of(input)).bytes, bytes / 1000000);
		cli_status(text);
		state.progress_due = now_ms() + PROGRESS_PERIOD_MS;
	}
}

struct report {
	const char *level; /* error, warning or note */
	const char *kind;  /* NULL for a note */
	const char *file;
	uint64_t line;
	const char *message, *advice;
};

static void put_json(struct line *line, const struct report *report)
{
	put(line, "{\"%s\":{", report->level);
	if (report->kind)
		put(line, "\"kind\":\"%s\",", report->kind);
	put(line, "\"file\":%s", report->file ? "\"" : "null");
	if (report->file) {
		put_escaped(line, report->file, true, SIZE_MAX);
		put(line, "\"");
	}
	if (report->line)
		put(line, ",\"line\":\"%" PRIu64 "\"", report->line);
	else
		put(line, ",\"line\":null");
	put(line, ",\"message\":\"");
	put_escaped(line, report->message, true, SIZE_MAX);
	put(line, "%s\"}}\n", report->advice ? report->advice : "");
}

static void put_text(struct line *line, const struct report *report)
{
	put(line, "%s: ", state.tool);
	if (report->file) {
		put_escaped(line, report->file, false, SIZE_MAX);
		if (report->line)
			put(line, ":%" PRIu64, report->line);
		put(line, ": ");
	}
	put(line, "%s: ", strcmp(report->level, "error") == 0 ? report->kind : report->level);
	put_escaped(line, report->message, false, SIZE_MAX);
	put(line, "%s\n", report->advice ? report->advice : "");
}

static void tell(struct report report)
{
	struct line line;

	start_line(&line);
	if (state.json)
		put_json(&line, &report);
	else
		put_text(&line, &report);
	send(&line);
}

static noreturn void fail(struct report report)
{
	const bool first = !state.failure;

	/* The last words may fail in turn, and the first failure is still the one to tell. */
	state.failure = first ? &report : state.failure;
	if (first && state.last_words)
		state.last_words(state.context);
	tell(*state.failure);
	/* The reader's threads may still run, so nothing is to be torn down under them. */
	_exit(STATUS_TROUBLE);
}

noreturn void cli_fail(const struct cg_error *error)
{
	const bool located = error->kind == CG_ERROR_USAGE && !error->file;

	fail((struct report){
		"error", cg_error_kind_name(error->kind), located ? state.file : error->file,
		located ? state.line : error->line, error->message,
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
	struct cg_error error = {.kind = CG_ERROR_USAGE};

	FORMAT_INTO(error.message, format);
	cli_fail(&error);
}

void cli_report(const struct cg_error *error)
{
	tell((struct report){"error", cg_error_kind_name(error->kind), error->file, error->line,
	                     error->message, NULL});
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
