/* Picks the importer, and holds what all of them need: errors, names and events. */
#include "import.h"
#include "cli/foreign.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "stacks.h"

enum {
	QUOTED_BYTES = 100,
	LONGEST_NAME = CG_MAX_NAME / 4 /* leaves room for escapes, or for a stack node's mark */
};

const char *const format_names[] = {
	[FOREIGN_GPROF] = "gprof", [FOREIGN_PERF] = "perf",  [FOREIGN_FOLDED] = "folded",
	[FOREIGN_RUBY] = "ruby",   [FOREIGN_UNKNOWN] = NULL,
};

static void (*const readers[])(struct import *import) = {
	[FOREIGN_GPROF] = read_gprof,
	[FOREIGN_PERF] = read_perf,
	[FOREIGN_FOLDED] = read_folded,
	[FOREIGN_RUBY] = read_ruby,
};

void import_fail(struct import *import, enum cg_error_kind kind, uint64_t line, const char *format,
                 ...)
{
	va_list arguments;

	if (import->failed)
		return;
	import->failed = true;
	import->error = (struct cg_error){kind, import->label, line};
	va_start(arguments, format);
	vsnprintf(import->error.message, sizeof import->error.message, format, arguments);
	va_end(arguments);
}

void import_cut(struct import *import, const char *where)
{
	if (import->failed || import->cut)
		return;
	import_fail(import, CG_ERROR_TRUNCATED, import->lines.number, "the report ends %s", where);
	import->cut = true;
	import->failed = import->error.partial_helps = !import->partial;
}

void import_reject(struct import *import, struct cg_text line, const char *expected)
{
	line = trim_start(line);
	if (import->lines.unended && import->lines.number > 1)
		import_cut(import, "in the middle of a line");
	else
		import_fail(import, CG_ERROR_SYNTAX, import->lines.number, "expected %s, not '%.*s'%s",
		            expected, (int)(line.size < QUOTED_BYTES ? line.size : QUOTED_BYTES),
		            line.bytes, line.size > QUOTED_BYTES ? "..." : "");
}

cg_name import_name(struct import *import, struct cg_text text)
{
	const uint32_t known = cg_name_count(import->names);

	text = cg_text_trim(text);
	if (text.size > LONGEST_NAME) {
		import_fail(import, CG_ERROR_RESOURCE, import->lines.number, "a name is longer than %d KiB",
		            LONGEST_NAME >> 10);
		return 0;
	}

	/* Either byte means that lines have run together, and so that some would be lost. */
	const cg_name name = cli_need_number(cg_name_add(import->names, text));
	if (name == known && (memchr(text.bytes, '\r', text.size) || memchr(text.bytes, 0, text.size)))
		import_fail(import, CG_ERROR_SYNTAX, import->lines.number,
		            "a name holds a NUL or a carriage return");
	return name;
}

size_t import_event(struct import *import, struct cg_text name)
{
	if (import->event_count == CG_MAX_EVENTS) {
		import_fail(import, CG_ERROR_RESOURCE, import->lines.number,
		            "there are more than %d events", CG_MAX_EVENTS);
		return 0;
	}
	import->events[import->event_count] = import_name(import, name);
	return import->event_count++;
}

/* Why the input cannot be read as that format, or NULL. */
static const char *obstacle(struct cg_text opening, enum foreign_format format)
{
	if (foreign_recognise(opening) == FOREIGN_UNREADABLE)
		return cli_explain_foreign(opening);
	if (cg_text_find(trim_end(opening), "\r") && !cg_text_find(opening, "\n"))
		return "lines end with a bare carriage return; pipe the file through tr '\\r' '\\n'";
	if (format == FOREIGN_CALLGRIND)
		return "this is a Callgrind file already, so no import is needed: the other tools read it";
	if (format == FOREIGN_UNKNOWN)
		return "this does not look like gprof, perf script, folded stacks or a Ruby report; "
			   "--from names the format";
	return NULL;
}

void import_read(struct import *import, int fd, enum foreign_format format)
{
	const struct cg_text opening = lines_open(import, fd);

	import->format_given = format != FOREIGN_UNKNOWN;
	import->format = import->format_given ? format : foreign_recognise(opening);

	const char *reason = obstacle(opening, import->format);
	if (reason && import->lines.broken)
		import_fail(import, CG_ERROR_TRUNCATED, 0, "the compressed data is cut short");
	else if (opening.size == 0)
		import_fail(import, CG_ERROR_SYNTAX, 0, "the input is empty");
	else if (reason)
		import_fail(import, CG_ERROR_UNSUPPORTED, 0, "%s", reason);
	else
		readers[import->format](import);
	if (import->event_count == 0)
		import_fail(import, CG_ERROR_SYNTAX, 0, "the input holds no %s",
		            import->stacks ? "samples" : "table");
	lines_close(&import->lines);
}

void import_free(struct import *import)
{
	stacks_free(import->stacks);
	free(import->entries);
}
