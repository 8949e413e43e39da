#include "view/patch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"

struct parser {
	struct pool *pool;
	struct cg_error *error;
	const char *label;
	struct cg_text line, rest; /* `line` has NULL bytes at the end */
	uint64_t number;
	struct patch *patch;
	struct cg_names *paths;    /* those of AFTER so far */
	struct cg_text git_paths;  /* from the "diff --git" line of the file in hand */
	struct patched_file *file; /* the one that git's rename or copy lines began, or NULL */
	uint64_t reached[SIDES];   /* the line after the file's last hunk */
	bool saw_diff;
};

static bool fail(struct parser *parser, enum cg_error_kind kind, const char *message)
{
	return cli_error(parser->error, kind, parser->label, parser->number, "%s", message);
}

static void advance(struct parser *parser)
{
	const struct cg_text rest = parser->rest;
	const char *end = memchr(rest.bytes, '\n', rest.size);
	size_t size = end ? (size_t)(end - rest.bytes) : rest.size;

	parser->rest = cg_text_from(rest, size + (end != NULL));
	parser->number += rest.size > 0;
	while (size > 0 && rest.bytes[size - 1] == '\r')
		size--;
	parser->line = (struct cg_text){rest.size > 0 ? rest.bytes : NULL, size};
}

static bool line_starts(const struct parser *parser, const char *prefix)
{
	return parser->line.bytes && cg_text_starts(parser->line, prefix);
}

/* Paths */

/* Takes what follows a backslash in a C string. */
static char take_escape(struct cg_text *text)
{
	static const char letters[] = "abtnvfr", controls[] = "\a\b\t\n\v\f\r";
	const char first = text->bytes[0], *letter = first ? strchr(letters, first) : NULL;
	size_t size = 0;
	int octal = 0;

	while (size < 3 && size < text->size && text->bytes[size] >= '0' && text->bytes[size] <= '7')
		octal = 8 * octal + text->bytes[size++] - '0';
	*text = cg_text_from(*text, size ? size : 1);
	return (char)(size ? octal : letter ? controls[letter - letters] : first);
}

/* A path is quoted as in C, or ends at the tab before a time. NULL if it is malformed. */
static const char *read_path(struct parser *parser, struct cg_text text)
{
	char *path = pool_allocate(parser->pool, text.size + 1, 1), *end = path;
	const bool quoted = cg_take_prefix(&text, "\"");

	text.size -= cg_count_trailing(text, cg_is_blank);
	while (text.size > 0 && text.bytes[0] != (quoted ? '"' : '\t')) {
		*end = text.bytes[0];
		text = cg_text_from(text, 1);
		if (quoted && *end == '\\' && text.size > 0)
			*end = take_escape(&text);
		end++;
	}
	if (end > path && strlen(path) == (size_t)(end - path) && (!quoted || text.size > 0))
		return path;
	fail(parser, CG_ERROR_SYNTAX, "the path is empty or badly quoted");
	return NULL;
}

/* Under --no-prefix, "diff --git" is followed by one path twice. */
static bool lacks_prefixes(struct cg_text paths)
{
	const size_t half = paths.size / 2;

	return paths.size % 2 == 1 && memcmp(paths.bytes, paths.bytes + half + 1, half) == 0;
}

/* Leaves the end that both paths share: src/f.c of a/src/f.c and b/src/f.c. */
static void drop_prefixes(const struct parser *parser, const char **paths)
{
	if (!paths[BEFORE] || !paths[AFTER]) {
		const char **path = &paths[paths[AFTER] != NULL], *slash = strchr(*path, '/');

		if (slash && !lacks_prefixes(parser->git_paths))
			*path = slash + 1;
		return;
	}

	const char *const whole[SIDES] = {paths[BEFORE], paths[AFTER]};
	const char *before = strchr(whole[BEFORE], '\0'), *after = strchr(whole[AFTER], '\0');
	while (before > whole[BEFORE] && after > whole[AFTER] && *--before == *--after)
		if ((before == whole[BEFORE] || before[-1] == '/') &&
		    (after == whole[AFTER] || after[-1] == '/'))
			paths[BEFORE] = paths[AFTER] = after;
}

/* Hunks */

static bool take_number(struct cg_text *text, uint64_t *value)
{
	const struct cg_text digits = {text->bytes, cg_count_leading(*text, cg_is_digit)};

	*text = cg_text_from(*text, digits.size);
	return cg_parse_count(digits, value) && *value <= UINT32_MAX;
}

/* An empty range is given by the line before it. */
static bool take_range(struct cg_text *text, const char *mark, uint64_t *start, uint64_t *end)
{
	uint64_t count = 1;

	if (!cg_take_prefix(text, mark) || !take_number(text, start) ||
	    (cg_take_prefix(text, ",") && !take_number(text, &count)))
		return false;
	*start += count == 0;
	*end = *start + count;
	return *start > 0;
}

static void add_line(struct parser *parser, struct patched_file *file, size_t side)
{
	const uint64_t *at = parser->reached;
	struct edit *edit = file->edit_count ? &file->edits[file->edit_count - 1] : NULL;

	if (!edit || edit->start[BEFORE] + edit->count[BEFORE] != at[BEFORE]) {
		file->edits = pool_grow(parser->pool, file->edits, file->edit_count, sizeof *edit);
		edit = &file->edits[file->edit_count++];
		*edit = (struct edit){{at[BEFORE], at[AFTER]}};
	}
	edit->lines[side] =
		pool_grow(parser->pool, edit->lines[side], edit->count[side], sizeof parser->line);
	edit->lines[side][edit->count[side]++] = cg_text_from(parser->line, 1);
}

/* Editors strip the blank from an empty line of context, so an empty line is one. */
static bool read_hunk_line(struct parser *parser, struct patched_file *file, const uint64_t *end)
{
	const char *mark = parser->line.size > 0 ? parser->line.bytes : " ";

	if (!parser->line.bytes)
		return fail(parser, CG_ERROR_TRUNCATED, "the patch ends inside a hunk");
	if (*mark == '\\') /* No newline at end of file */
		return true;
	if (*mark != ' ' && *mark != '-' && *mark != '+')
		return fail(parser, CG_ERROR_SYNTAX, "the hunk has fewer lines than its header says");
	for (size_t side = 0; side < SIDES; side++) {
		if (*mark != ' ' && *mark != "-+"[side])
			continue;
		if (parser->reached[side] == end[side])
			return fail(parser, CG_ERROR_SYNTAX, "the hunk does not match its header's counts");
		if (*mark != ' ')
			add_line(parser, file, side);
		parser->reached[side]++;
	}
	return true;
}

static bool at_file_header(const struct parser *parser)
{
	return line_starts(parser, "--- ") && cg_text_starts(parser->rest, "+++ ");
}

/* git format-patch ends with a signature, under "-- ". */
static bool overruns(const struct parser *parser)
{
	return (line_starts(parser, "+") || line_starts(parser, "-") || line_starts(parser, " ")) &&
	       !at_file_header(parser) && cg_text_trim(parser->line).size > 0 &&
	       !cg_text_is(cg_text_trim(parser->line), "--");
}

static bool read_hunk(struct parser *parser, struct patched_file *file)
{
	struct cg_text text = parser->line;
	uint64_t start[SIDES], end[SIDES], *at = parser->reached;

	if (!take_range(&text, "@@ -", &start[BEFORE], &end[BEFORE]) ||
	    !take_range(&text, " +", &start[AFTER], &end[AFTER]) || !cg_take_prefix(&text, " @@"))
		return fail(parser, CG_ERROR_SYNTAX, "expected a hunk, as in @@ -1,3 +1,4 @@");
	if (start[BEFORE] < at[BEFORE] || start[AFTER] < at[AFTER])
		return fail(parser, CG_ERROR_SYNTAX, "the hunk overlaps the one before it");
	memcpy(at, start, sizeof start);
	for (advance(parser); at[BEFORE] < end[BEFORE] || at[AFTER] < end[AFTER]; advance(parser))
		if (!read_hunk_line(parser, file, end))
			return false;
	if (line_starts(parser, "\\"))
		advance(parser);
	return !overruns(parser) ||
	       fail(parser, CG_ERROR_SYNTAX, "the hunk has more lines than its header says");
}

/* Files */

static struct patched_file *add_file(struct parser *parser)
{
	struct patch *patch = parser->patch;

	patch->files = pool_grow(parser->pool, patch->files, patch->file_count, sizeof *patch->files);
	return memset(&patch->files[patch->file_count++], 0, sizeof *patch->files);
}

/* The line numbers of a second patch to a file would be those of neither build. */
static bool check_first_time(struct parser *parser, const char *path)
{
	const uint32_t known = cg_name_count(parser->paths);

	return !path || cg_name_add(parser->paths, cg_text_of(path)) >= known ||
	       fail(parser, CG_ERROR_UNSUPPORTED,
	            "a file is patched twice: give one diff from BEFORE to AFTER, not a series");
}

static bool read_file(struct parser *parser)
{
	struct patched_file *file = parser->file;
	const char *paths[SIDES];

	for (size_t side = 0; side < SIDES; side++, advance(parser)) {
		if (!(paths[side] = read_path(parser, cg_text_from(parser->line, strlen("--- ")))))
			return false;
		if (strcmp(paths[side], "/dev/null") == 0)
			paths[side] = NULL;
	}
	if (!paths[BEFORE] && !paths[AFTER])
		return fail(parser, CG_ERROR_SYNTAX, "both paths are /dev/null");
	if (!parser->line.bytes)
		return fail(parser, CG_ERROR_TRUNCATED, "the patch ends before the file's first hunk");
	if (!file) {
		drop_prefixes(parser, paths);
		file = add_file(parser);
		memcpy(file->path, paths, sizeof paths);
	}
	parser->file = NULL;
	parser->saw_diff = true;
	parser->reached[BEFORE] = parser->reached[AFTER] = 0;

	bool done = check_first_time(parser, file->path[AFTER]) && read_hunk(parser, file);
	while (done && line_starts(parser, "@@"))
		done = read_hunk(parser, file);
	return done;
}

static bool read_git_path(struct parser *parser, struct cg_text text, size_t side)
{
	if (!parser->file)
		parser->file = add_file(parser);
	return (parser->file->path[side] = read_path(parser, text)) != NULL;
}

/* Lines that mean nothing here, such as a commit's message, are passed over. */
static bool read_other_line(struct parser *parser)
{
	struct cg_text text = parser->line;
	const bool in_git_header = parser->git_paths.size > 0;

	if (cg_text_find(text, "\r@@ -"))
		return fail(parser, CG_ERROR_SYNTAX, "lines end in a carriage return alone");
	if (cg_take_prefix(&text, "diff --git ")) {
		parser->git_paths = cg_text_trim(text);
		parser->file = NULL;
		parser->saw_diff = true;
	} else if (in_git_header && cg_take_prefix(&text, "rename from ")) {
		return read_git_path(parser, text, BEFORE);
	} else if (in_git_header &&
	           (cg_take_prefix(&text, "rename to ") || cg_take_prefix(&text, "copy to "))) {
		return read_git_path(parser, text, AFTER);
	} else if (cg_take_prefix(&text, "Only in ") || cg_take_prefix(&text, "Binary files ")) {
		parser->saw_diff = true;
	} else if (cg_take_prefix(&text, "diff --cc ") || cg_take_prefix(&text, "diff --combined ")) {
		return fail(parser, CG_ERROR_UNSUPPORTED,
		            "this is the diff of a merge: use git diff BEFORE AFTER");
	} else if (cg_take_prefix(&text, "\033[")) {
		return fail(parser, CG_ERROR_UNSUPPORTED, "the patch is in colour: use --color=never");
	} else if (cg_take_prefix(&text, "@@ -") || cg_take_prefix(&text, "+++ ")) {
		return fail(parser, CG_ERROR_SYNTAX, "expected --- and +++ lines that name a file");
	} else if (parser->saw_diff && parser->rest.size == 0 && cg_take_prefix(&text, "--- ")) {
		return fail(parser, CG_ERROR_TRUNCATED, "the patch ends inside a file's header");
	}
	return true;
}

static bool read_files(struct parser *parser)
{
	bool has_text = false;

	for (advance(parser); parser->line.bytes;) {
		has_text |= cg_text_trim(parser->line).size > 0;
		if (at_file_header(parser)) {
			if (!read_file(parser))
				return false;
		} else if (read_other_line(parser)) {
			advance(parser);
		} else {
			return false;
		}
	}
	parser->number = 1;
	return parser->saw_diff || !has_text ||
	       fail(parser, CG_ERROR_SYNTAX, "not a unified diff, as git diff or diff -ru writes");
}

const struct patch *patch_parse(struct pool *pool, struct cg_text text, const char *label,
                                struct cg_error *error)
{
	struct parser parser = {
		.pool = pool,
		.error = error,
		.label = label,
		.rest = text.size > 0 ? text : cg_text_of(""),
		.patch = pool_allocate(pool, 1, sizeof(struct patch)),
		.paths = cli_need(cg_names_new()),
	};

	cg_take_prefix(&parser.rest, "\xef\xbb\xbf");

	const bool done = read_files(&parser);
	cg_names_free(parser.paths);
	return done ? parser.patch : NULL;
}

static bool read_all(struct pool *pool, int fd, struct cg_text *text, struct cg_error *error)
{
	struct cg_stream *stream = cg_stream_new(fd, error);
	char *bytes = NULL;
	bool done = stream != NULL;

	for (size_t room = BUFSIZ, count; done; room *= 2) {
		bytes = cli_need(realloc(bytes, room));
		done = cg_stream_read(stream, bytes + text->size, room - text->size, &count, error);
		text->size += done ? count : 0;
		if (text->size < room)
			break;
	}
	text->bytes = bytes ? pool_own(pool, bytes, free) : "";
	cg_stream_free(stream);
	return done;
}

const struct patch *patch_read(struct pool *pool, const char *path, struct cg_error *error)
{
	const bool is_stdin = strcmp(path, "-") == 0;
	const int fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
	struct cg_text text = {0};

	if (fd < 0) {
		cli_error(error, CG_ERROR_IO, path, 0, "%s", strerror(errno));
		return NULL;
	}

	const bool done = read_all(pool, fd, &text, error);
	if (!is_stdin)
		close(fd);
	if (!done)
		error->file = path;
	return done ? patch_parse(pool, text, path, error) : NULL;
}
