/* Reads a source that was found, and gives its lines by number. */
#include "view/source_text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
	MOST_BYTES = 256 << 20,
	MOST_LINE_BYTES = 1 << 20,
	MOST_NULS = 8,
	BLOCK_SIZE = 64 << 10, /* checked as it comes, so that a binary file is refused at once */
	LINES_PER_START = 16   /* keeps the index smaller than a file of empty lines */
};

/* Compilers let a stray NUL pass. Adds those that are new to `*count`. */
static bool is_binary(struct cg_text text, size_t from, size_t *count)
{
	const char *at = text.bytes + from, *end = text.bytes + text.size;

	for (; *count <= MOST_NULS && (at = memchr(at, '\0', (size_t)(end - at))); at++)
		++*count;
	return *count > MOST_NULS || *count > text.size / 8;
}

static const char *check_block(struct cg_text text, size_t from, size_t *nuls)
{
	if (cg_text_starts(text, "\xff\xfe") || cg_text_starts(text, "\xfe\xff"))
		return "UTF-16 text";
	if (is_binary(text, from, nuls))
		return "binary";

	const size_t tail = MOST_LINE_BYTES + 1;
	const bool endless = text.size >= tail && !memrchr(text.bytes + text.size - tail, '\n', tail);
	return endless ? "has a line over 1 MB" : NULL;
}

/* No more is read than the file had when it was opened. */
static const char *read_blocks(int fd, char *bytes, size_t most, struct cg_text *text)
{
	const char *problem = NULL;
	size_t nuls = 0;

	*text = (struct cg_text){bytes, 0};
	while (!problem && text->size < most) {
		const size_t from = text->size;
		const ssize_t size =
			read(fd, bytes + from, most - from < BLOCK_SIZE ? most - from : BLOCK_SIZE);

		if (size <= 0)
			return size < 0 ? strerror(errno) : NULL;
		text->size += (size_t)size;
		problem = check_block(*text, from, &nuls);
	}
	return problem;
}

static const char *read_file(struct pool *pool, int fd, const struct stat *found,
                             struct cg_text *text)
{
	struct stat file;

	if (fstat(fd, &file) != 0)
		return strerror(errno);
	if (!S_ISREG(file.st_mode) || file.st_dev != found->st_dev || file.st_ino != found->st_ino)
		return "replaced while it was read";
	if (file.st_size > MOST_BYTES)
		return "larger than 256 MB";

	char *bytes = pool_own(pool, malloc((size_t)file.st_size + 1), free);
	const char *problem = read_blocks(fd, bytes, (size_t)file.st_size, text);
	bytes[text->size] = '\0';
	return problem;
}

static size_t line_end(struct cg_text text, size_t start)
{
	const char *end = memchr(text.bytes + start, '\n', text.size - start);

	return end ? (size_t)(end - text.bytes) : text.size;
}

static void index_lines(struct pool *pool, struct source *source)
{
	uint32_t *starts = NULL;

	for (size_t at = 0; at < source->text.size; at = line_end(source->text, at) + 1) {
		const size_t line = source->line_count++;

		if (line % LINES_PER_START == 0) {
			starts = pool_grow(pool, starts, line / LINES_PER_START, sizeof *starts);
			starts[line / LINES_PER_START] = (uint32_t)at;
		}
	}
	source->line_starts = starts;
}

const char *read_source_text(struct pool *pool, struct source *source)
{
	static const char bom[] = "\xef\xbb\xbf";
	const int fd = open(source->path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_NOCTTY | O_CLOEXEC);
	struct cg_text text = {"", 0};

	if (fd < 0)
		return strerror(errno);

	const char *problem = read_file(pool, fd, &source->file, &text);
	close(fd);
	if (problem)
		return problem;

	const size_t skipped = cg_text_starts(text, bom) ? strlen(bom) : 0;
	source->text = (struct cg_text){text.bytes + skipped, text.size - skipped};
	index_lines(pool, source);
	return NULL;
}

struct cg_text source_line(const struct source *source, uint64_t number)
{
	if (number == 0 || number > source->line_count)
		return (struct cg_text){0};

	size_t start = source->line_starts[(number - 1) / LINES_PER_START];
	for (size_t skip = (number - 1) % LINES_PER_START; skip > 0; skip--)
		start = line_end(source->text, start) + 1;

	struct cg_text line = {source->text.bytes + start, line_end(source->text, start) - start};
	line.size -= line.size > 0 && line.bytes[line.size - 1] == '\r';
	return line;
}
