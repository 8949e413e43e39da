/* Reads a source that was found, and picks the lines of it to show. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "annotate.h"
#include "cli/input.h"

enum { MOST_SOURCE_BYTES = 256 << 20 };

static bool is_before(struct timespec a, struct timespec b)
{
	return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

void date_profiles(struct report *report)
{
	const struct cli_list files = cli_files(report->profiles);

	for (size_t i = 0; i < files.count; i++) {
		const char *path = files.items[i];
		struct stat file;

		if ((strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &file) : stat(path, &file)) == 0 &&
		    S_ISREG(file.st_mode) && file.st_size > 0 &&
		    (!report->dated || is_before(file.st_mtim, report->recorded))) {
			report->recorded = file.st_mtim;
			report->dated = true;
		}
	}
}

bool is_newer(const struct report *report, const struct source *source)
{
	return report->dated && is_before(report->recorded, source->file.st_mtim);
}

/* Returns what went wrong, or NULL. No more is read than the file had when it was checked. */
static const char *read_bytes(int fd, const struct source *source, struct text *text)
{
	struct stat file;

	if (fstat(fd, &file) != 0)
		return strerror(errno);
	if (!S_ISREG(file.st_mode) || file.st_dev != source->file.st_dev ||
	    file.st_ino != source->file.st_ino)
		return "replaced while it was read";
	if (file.st_size > MOST_SOURCE_BYTES)
		return "larger than 256 MB";
	text->bytes = cli_allocate((size_t)file.st_size, 1);
	for (ssize_t size = 1; size > 0 && text->size < (size_t)file.st_size;) {
		size = read(fd, text->bytes + text->size, (size_t)file.st_size - text->size);
		if (size < 0)
			return strerror(errno);
		text->size += (size_t)size;
	}

	const struct cg_text whole = {text->bytes, text->size};
	const bool wide = cg_text_starts(whole, "\xff\xfe") || cg_text_starts(whole, "\xfe\xff");
	return wide ? "UTF-16 text" : NULL;
}

struct text read_text(struct source *source)
{
	struct text text = {0};

	if (source->status != SOURCE_FOUND)
		return text;

	const int fd = open(source->path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_NOCTTY);
	source->problem = fd < 0 ? strerror(errno) : read_bytes(fd, source, &text);
	if (fd >= 0)
		close(fd);
	if (source->problem) {
		source->status = SOURCE_UNREADABLE;
		text.size = 0;
	}
	for (size_t at = 0; at < text.size; at++)
		text.line_count += text.bytes[at] == '\n' || at + 1 == text.size;
	return text;
}

bool is_short(const struct source *source, const struct text *text)
{
	return source->line_count > 0 &&
	       source->lines[source->line_count - 1].number > text->line_count;
}

/* Excerpts */

/* Moves on to the excerpt's line in the text, which has it. */
static struct cg_text seek(struct excerpt *excerpt)
{
	static const char mark[] = "\xef\xbb\xbf";
	const struct text *text = excerpt->text;
	struct cg_text code = {0};

	for (; excerpt->passed < excerpt->number; excerpt->passed++) {
		const char *start = text->bytes + excerpt->offset;
		const char *end = memchr(start, '\n', text->size - excerpt->offset);

		code = (struct cg_text){start, end ? (size_t)(end - start) : text->size - excerpt->offset};
		excerpt->offset += code.size + 1;
	}
	if (code.size > 0 && code.bytes[code.size - 1] == '\r')
		code.size--;
	if (excerpt->number == 1 && cg_text_starts(code, mark))
		code = (struct cg_text){code.bytes + strlen(mark), code.size - strlen(mark)};
	return code;
}

/* The number of the next line to show. False if there is none. */
static bool find_next(const struct excerpt *excerpt, uint64_t *number)
{
	const struct source *source = excerpt->source;
	const uint64_t last = excerpt->text->line_count, context = excerpt->context;
	const uint64_t previous = excerpt->next > 0 ? source->lines[excerpt->next - 1].number : 0;

	*number = excerpt->number + 1;
	if (previous > 0 && excerpt->number < last && *number - previous <= context)
		return true;
	if (excerpt->next == source->line_count)
		return false;

	const uint64_t coming = source->lines[excerpt->next].number;
	if (coming == 0 || coming > last)
		*number = coming;
	else if (coming - *number > context)
		*number = coming - context;
	return true;
}

bool next_line(struct excerpt *excerpt)
{
	const struct source *source = excerpt->source;
	uint64_t number;

	if (!find_next(excerpt, &number))
		return false;
	excerpt->after_gap = excerpt->number > 0 && number > excerpt->number + 1;
	excerpt->number = number;
	excerpt->line = NULL;
	if (excerpt->next < source->line_count && source->lines[excerpt->next].number == number)
		excerpt->line = &source->lines[excerpt->next++];
	excerpt->code =
		number > 0 && number <= excerpt->text->line_count ? seek(excerpt) : (struct cg_text){0};
	return true;
}
