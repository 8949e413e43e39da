#include "print/out.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { USUAL_WIDTH = 80, USUAL_HEIGHT = 24, MOST_WIDTH = 9999 };
/* Lines around a table: its titles, a footer and the prompt. */
enum { OTHER_LINES = 6, LEAST_SCREENFUL = 10 };

struct out *out_new(int fd, const char *label)
{
	struct out *out = cli_need(malloc(sizeof *out));

	memset(out, 0, offsetof(struct out, buffer));
	out->at = out->buffer;
	out->fd = fd;
	out->label = label;
	return out;
}

static bool wants_colour(void)
{
	const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");

	return !(no_colour && *no_colour) && !(terminal && strcmp(terminal, "dumb") == 0);
}

/* A pipe is taken to lead to a pager, on the terminal that standard error is on. */
static void measure_screen(struct out *out)
{
	const char *columns = getenv("COLUMNS");
	struct winsize size = {0};
	struct stat status;

	if (out->terminal || (fstat(out->fd, &status) == 0 && S_ISFIFO(status.st_mode)))
		ioctl(out->terminal ? out->fd : STDERR_FILENO, TIOCGWINSZ, &size);
	out->width = columns ? (size_t)strtonum(columns, 1, MOST_WIDTH, NULL) : 0;
	if (out->width == 0 || (out->terminal && size.ws_col > 0))
		out->width = size.ws_col || !out->terminal ? size.ws_col : USUAL_WIDTH;
	if (out->terminal)
		out->height = size.ws_row ? size.ws_row : USUAL_HEIGHT;
}

struct out *out_stdout(void)
{
	return out_open(&(struct cli){0});
}

struct out *out_open(const struct cli *cli)
{
	struct out *out = out_new(STDOUT_FILENO, "standard output");

	out->terminal = isatty(out->fd);
	out->aligned = !cli->json && (out->terminal || cli->aligned || cli->color == CLI_COLOR_ALWAYS);
	if (!out->aligned)
		return out;
	out->colour = cli->color == CLI_COLOR_AUTO ? out->terminal && wants_colour()
	                                           : cli->color == CLI_COLOR_ALWAYS;
	measure_screen(out);
	return out;
}

size_t out_screenful(const struct out *out)
{
	if (out->height == 0)
		return SIZE_MAX;
	return out->height > OTHER_LINES + LEAST_SCREENFUL ? out->height - OTHER_LINES
	                                                   : LEAST_SCREENFUL;
}

static void write_all(struct out *out, const char *bytes, size_t size)
{
	if (out->fd < 0) {
		FILE *file = tmpfile();

		if (!file)
			cli_fail_errno(out->label);
		out->fd = fileno(file);
	}
	if (out->terminal)
		cli_progress(NULL, 0);
	out->started |= size > 0;
	while (size > 0) {
		const ssize_t written = write(out->fd, bytes, size);

		if (written < 0 && errno != EINTR)
			cli_fail_errno(out->label);
		bytes += written < 0 ? 0 : written;
		size -= written < 0 ? 0 : (size_t)written;
	}
}

void out_flush(struct out *out)
{
	const size_t size = (size_t)(out->at - out->buffer);

	out->at = out->buffer;
	write_all(out, out->buffer, size);
}

void out_close(struct out *out)
{
	out_flush(out);
	if (close(out->fd) != 0 && out->started)
		cli_fail_errno(out->label);
}

void out_long_bytes(struct out *out, const char *bytes, size_t size)
{
	out_flush(out);
	if (size < OUT_BUFFER_SIZE / 2)
		out->at = mempcpy(out->at, bytes, size);
	else
		write_all(out, bytes, size);
}

void out_append(struct out *out, struct out *spool)
{
	for (off_t offset = 0; spool->fd >= 0;) {
		const ssize_t size =
			pread(spool->fd, out_room(out, OUT_BUFFER_SIZE), OUT_BUFFER_SIZE, offset);

		if (size < 0)
			cli_fail_errno(spool->label);
		if (size == 0)
			break;
		out->at += size;
		offset += size;
	}
	out_bytes(out, spool->buffer, (size_t)(spool->at - spool->buffer));
}

void out_repeat(struct out *out, char c, size_t count)
{
	for (size_t piece; count > 0; count -= piece) {
		piece = count < OUT_BUFFER_SIZE ? count : OUT_BUFFER_SIZE;
		out->at = (char *)memset(out_room(out, piece), c, piece) + piece;
	}
}

void out_left(struct out *out, const char *text, size_t width)
{
	const size_t own = text_width(text);

	out_string(out, text);
	out_repeat(out, ' ', width > own ? width - own : 0);
}

void out_format(struct out *out, const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	const int size = vasprintf(&text, format, arguments);
	va_end(arguments);
	if (size < 0)
		cli_fail_memory();
	out_bytes(out, text, (size_t)size);
	free(text);
}

bool out_sink(void *out, const char *bytes, size_t size)
{
	out_long_bytes(out, bytes, size);
	return true;
}

void out_style(struct out *out, const char *style)
{
	if (!out->colour || !style)
		return;
	out_string(out, "\033[");
	out_string(out, style);
	out_char(out, 'm');
}

const char *out_heat(cg_cost part, cg_cost whole)
{
	part = cg_magnitude(part);
	whole = cg_magnitude(whole);
	if (part == 0 || part * 100 < whole)
		return NULL;
	if (part * 5 >= whole)
		return STYLE_BOLD ";" STYLE_RED;
	return part * 20 >= whole ? STYLE_RED : STYLE_YELLOW;
}

size_t format_grouped(char text[GROUPED_SIZE], cg_cost value, bool plus)
{
	char digits[CG_NUMBER_SIZE];
	const size_t count = cg_format_cost(digits, cg_magnitude(value));
	size_t size = 0;

	if (value < 0 || (plus && value > 0))
		text[size++] = value < 0 ? '-' : '+';
	for (size_t i = 0; i < count; i++) {
		if (i > 0 && (count - i) % 3 == 0)
			text[size++] = ',';
		text[size++] = digits[i];
	}
	text[size] = '\0';
	return size;
}
