/* Buffered output, and names made safe for it. A failed write ends the tool with status 2. */
#ifndef CLI_OUT_H
#define CLI_OUT_H

#include <string.h>

#include "cli/cli.h"

/* For the few functions that run once a cell, and shrink to nothing when their arguments are known.
 */
#define OUT_INLINE static inline __attribute__((always_inline))

enum { OUT_BUFFER_SIZE = 64 << 10 };

struct out {
	char *at;
	int fd;
	const char *label;
	bool terminal, colour;
	bool aligned; /* laid out for people: on a terminal, or under --aligned or --color always */
	size_t width, height; /* to fit into; 0 for no limit */
	bool started;         /* some bytes have left the buffer */
	char buffer[OUT_BUFFER_SIZE];
};

/* With an fd of -1, output that outgrows the buffer goes to a temporary file, for out_append. */
struct out *out_new(int fd, const char *label);
/* Standard output, for a tool that has no --aligned. */
struct out *out_stdout(void);
/* Standard output, as --aligned, --color and --json ask. */
struct out *out_open(const struct cli *cli);
/* How many rows of a table to show unless asked: what fits on a terminal, and else SIZE_MAX. */
size_t out_screenful(const struct out *out);
void out_flush(struct out *out);
/* Flushes and closes, since a full disk may show only then. */
void out_close(struct out *out);
/* Copies all that was written to a spool: an out with an fd of -1. */
void out_append(struct out *out, struct out *spool);
void out_long_bytes(struct out *out, const char *bytes, size_t size);

/* Where to write up to `size` bytes, which is at most OUT_BUFFER_SIZE. Then move `at` on. */
static inline char *out_room(struct out *out, size_t size)
{
	if (size > (size_t)(out->buffer + OUT_BUFFER_SIZE - out->at))
		out_flush(out);
	return out->at;
}

static inline void out_bytes(struct out *out, const char *bytes, size_t size)
{
	if (size <= (size_t)(out->buffer + OUT_BUFFER_SIZE - out->at))
		out->at = mempcpy(out->at, bytes, size);
	else
		out_long_bytes(out, bytes, size);
}

static inline void out_string(struct out *out, const char *string)
{
	out_bytes(out, string, strlen(string));
}

static inline void out_char(struct out *out, char c)
{
	*out_room(out, 1) = c;
	out->at++;
}

/* Needs CG_NUMBER_SIZE bytes of room, and returns the end of the digits. */
static inline char *put_cost(char *at, cg_cost value)
{
	*at = (char)('0' + (uint8_t)value);
	return at + (value >= 0 && value <= 9 ? 1 : cg_format_cost(at, value));
}

static inline void out_cost(struct out *out, cg_cost value)
{
	out->at = put_cost(out_room(out, CG_NUMBER_SIZE), value);
}

/* Writes printable text, padded with blanks to a width. */
void out_left(struct out *out, const char *text, size_t width);
void out_repeat(struct out *out, char c, size_t count);
__attribute__((format(printf, 2, 3))) void out_format(struct out *out, const char *format, ...);
/* A cg_sink whose context is a struct out. */
bool out_sink(void *out, const char *bytes, size_t size);

/* Select Graphic Rendition parameters. */
#define STYLE_PLAIN "0"
#define STYLE_BOLD "1"
#define STYLE_DIM "2"
#define STYLE_RED "31"
#define STYLE_GREEN "32"
#define STYLE_YELLOW "33"
#define STYLE_CYAN "36"

/* Does nothing unless the output is in colour. */
void out_style(struct out *out, const char *style);
/* The style for this share of the whole, from red down to NULL. */
const char *out_heat(cg_cost part, cg_cost whole);

/* Numbers for people: 1,234,567. A sign is shown for a negative value, or with `plus` for any but
 * 0. */
enum { GROUPED_SIZE = 64 };
size_t format_grouped(char text[GROUPED_SIZE], cg_cost value, bool plus);

/* Names: escape.c */

/* Writes a name with each byte of a control character, or of invalid UTF-8, as \xe9. */
void out_name(struct out *out, struct cg_text name);
/* The same between tabs. A first byte that would start a formula in a spreadsheet is escaped too.
 */
void out_cell(struct out *out, struct cg_text name);
/* The same within a JSON string, where control characters keep their value. */
void out_json_text(struct out *out, struct cg_text text);
/* What out_name would write, as a string to free. It is valid in XML, once & and < are escaped. */
char *printable(struct cg_text name);
/* The same for a line of source, with tabs turned to blanks, and none at the end. */
char *printable_code(struct cg_text code);

/* Fitting names to a width: shorten.c. These take the results of printable. */

/* Columns on a terminal. */
size_t text_width(const char *text);
/* Cuts off the end until the text fits. In place, as are the next two. */
void shorten_text(char *text, size_t width);
/* Drops the return type, template arguments, parameters, outer scopes, then the middle. */
void shorten_name(char *name, size_t width);
/* Shortens names that are shown together. Two that differ still do: put [int] and put [long]. */
void shorten_names(char **names, size_t count, size_t width);
/* The same, with a width for each. */
void shorten_each(char **names, const size_t *widths, size_t count);
/* How many bytes come before the base name. */
size_t directory_size(const char *path);
/*
 * For a flame's frame, where a few columns tell most as the start of the innermost name. If even
 * that is too wide, it is cut to `cut_width` with no ellipsis, and the result is true.
 */
bool shorten_caption(char *name, size_t width, size_t cut_width);
/* Drops leading directories until the path fits. */
void shorten_path(char *path, size_t width);
/* These make a name or a path printable, and shorten it. */
char *fit_name(struct pool *pool, struct cg_text name, size_t width);
char *fit_path(struct pool *pool, struct cg_text path, size_t width);

#endif
