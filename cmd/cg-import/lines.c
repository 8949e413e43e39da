/* The input, a line at a time. */
#include <stdlib.h>

#include "import.h"

enum { BLOCK_SIZE = 128 << 10, OPENING_SIZE = 16 << 10 };

/* Reads a block, and puts it after what is unread. */
static void refill(struct import *import)
{
	struct lines *lines = &import->lines;
	struct cg_error error;
	size_t count;

	memmove(lines->buffer, lines->unread.bytes, lines->unread.size);
	lines->unread.bytes = lines->buffer =
		cli_cover(lines->buffer, &lines->room, lines->unread.size + BLOCK_SIZE, 1);

	const bool read = cg_stream_read(lines->stream, lines->buffer + lines->unread.size, BLOCK_SIZE,
	                                 &count, &error);
	lines->exhausted = !read || count < BLOCK_SIZE;
	lines->broken = !read && error.kind == CG_ERROR_TRUNCATED;
	if (!read && !lines->broken)
		import_fail(import, error.kind, 0, "%s", error.message);
	lines->unread.size += count;
	lines->bytes += count;
	cli_progress(import->label, lines->bytes);
}

struct cg_text lines_open(struct import *import, int fd)
{
	struct lines *lines = &import->lines;
	struct cg_error error;

	lines->stream = cg_stream_new(fd, &error);
	if (!lines->stream) {
		import_fail(import, error.kind, 0, "%s", error.message);
		return cg_text_of("");
	}
	lines->unread.bytes = lines->buffer = cli_cover(NULL, &lines->room, 0, 1);
	refill(import);
	cg_take_prefix(&lines->unread, "\xef\xbb\xbf");
	return (struct cg_text){lines->unread.bytes,
	                        lines->unread.size < OPENING_SIZE ? lines->unread.size : OPENING_SIZE};
}

/* The end of the next line, when the unread bytes do not hold its newline. NULL if there is none.
 */
static const char *read_on(struct import *import)
{
	struct lines *lines = &import->lines;

	while (!lines->exhausted && lines->unread.size <= CG_MAX_LINE) {
		const size_t searched = lines->unread.size;

		refill(import);

		const char *newline = memchr(lines->buffer + searched, '\n', lines->unread.size - searched);
		if (newline)
			return newline;
	}
	if (lines->broken)
		import_cut(import, "where its compressed data is cut short");
	if (import->failed || lines->broken || lines->unread.size == 0)
		return NULL;
	lines->unended = true;
	return text_end(lines->unread);
}

bool import_line(struct import *import, struct cg_text *line)
{
	struct lines *lines = &import->lines;

	if (import->failed)
		return false;

	const char *end = memchr(lines->unread.bytes, '\n', lines->unread.size);
	if (!end && !(end = read_on(import)))
		return false;

	const struct cg_text whole = cg_text_between(lines->unread.bytes, end);
	lines->unread = cg_text_from(lines->unread, whole.size + !lines->unended);
	lines->number++;
	if (whole.size > CG_MAX_LINE) {
		import_fail(import, CG_ERROR_RESOURCE, lines->number, "a line is longer than %zu MiB",
		            CG_MAX_LINE >> 20);
		return false;
	}
	*line = trim_end(whole);
	return true;
}

void lines_close(struct lines *lines)
{
	cli_progress(NULL, 0);
	cg_stream_free(lines->stream);
	free(lines->buffer);
}
