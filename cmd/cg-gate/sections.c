/*
 * Reads the suite file's lines. inih gets them one at a time, because it does not give line
 * numbers, passes over an empty section, and joins an indented line to the one before.
 */
#include <errno.h>
#include <ini.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "suite.h"

/* inih keeps 49 bytes of a section's name and 199 of a line, and says nothing of the rest. */
enum { LONGEST_NAME = 48, LONGEST_LINE = 190, LARGEST_FILE = 1 << 20 };

/* What inih made of a line: nothing, for a comment. */
struct parsed {
	const char *section, *key;
};

static const char *copy_trimmed(struct cg_text text)
{
	text = cg_text_trim(text);
	return cli_format("%.*s", (int)text.size, text.bytes);
}

static int take(void *parsed, const char *section, const char *key, const char *value)
{
	(void)value;
	*(struct parsed *)parsed =
		(struct parsed){copy_trimmed(cg_text_of(section)), cli_format("%s", key)};
	return true;
}

static bool parse_line(const char *line, struct parsed *parsed)
{
	/* Only a key makes inih tell of its section. */
	const char *text = cli_format("%.*s\n%s", LONGEST_LINE, line, *line == '[' ? "key=" : "");

	*parsed = (struct parsed){0};
	return ini_parse_string(text, take, parsed) == 0;
}

/* The lines, without outer blanks. False, with the cause in errno, if the file cannot be read. */
static bool read_lines(const char *path, struct cli_list *lines)
{
	FILE *file = fopen(path, "re");

	if (!file)
		return false;

	char *bytes = cli_allocate(LARGEST_FILE + 1, 1);
	struct cg_text rest = {bytes, fread(bytes, 1, LARGEST_FILE + 1, file)};
	const int problem = ferror(file) ? errno : 0;
	(void)fclose(file);
	if (rest.size > LARGEST_FILE)
		cli_fail_at(CG_ERROR_RESOURCE, path, 0, "a suite file holds at most 1 MiB");
	if (memchr(bytes, '\0', rest.size))
		cli_fail_at(CG_ERROR_SYNTAX, path, 0,
		            "this is binary, compressed or UTF-16; save it as UTF-8");
	cg_take_prefix(&rest, "\xef\xbb\xbf");
	while (rest.size > 0)
		cli_append(lines, copy_trimmed(cg_take_until(&rest, '\n')));
	errno = problem;
	return problem == 0;
}

static bool is_comment(const char *text)
{
	return strchr(";#", text[strspn(text, " \t")]) != NULL;
}

static struct section section_of(const char *line, const char *name, uint64_t number)
{
	if (!is_comment(strchr(line, ']') + 1))
		cli_fail_usage("only a comment can follow [%s]", name);
	if (strchr(line, ']') - line > LONGEST_NAME + 1 || strchr(".-", *name) || strchr(name, '/'))
		cli_fail_usage("a benchmark's name is its baseline's too, so it has 1 to %d bytes, no '/', "
		               "and no '.' or '-' at its start",
		               LONGEST_NAME);
	return (struct section){name, number};
}

/* inih's value may lack its end: that of a long line, or of a command from its first " ;". */
static struct setting setting_of(const char *line, const char *key, uint64_t number)
{
	const char *value = strpbrk(line, "=:") + 1, *end = value;
	const bool is_command = strcmp(key, "run") == 0 || strcmp(key, "build") == 0;

	while (*end && (is_command || !cg_is_blank(*end) || !strchr(";#", end[1])))
		end++;
	return (struct setting){key, copy_trimmed(cg_text_between(value, end)), number};
}

struct section *read_sections(const char *path, size_t *count)
{
	struct section *sections = cli_grow(NULL, 0, sizeof *sections);
	struct cli_list lines = {0};

	if (!read_lines(path, &lines))
		cli_fail_at(CG_ERROR_IO, path, 0, "%s%s", strerror(errno),
		            errno == ENOENT ? "; cg-gate --help shows a suite file" : "");
	sections[0] = (struct section){"", 1};
	*count = 1;
	for (size_t i = 0; i < lines.count; i++) {
		const char *line = lines.items[i];
		struct section *last = &sections[*count - 1];
		struct parsed parsed;

		cli_locate(path, i + 1);
		if (strchr(line, '\r'))
			cli_fail_at(CG_ERROR_SYNTAX, path, i + 1, "lines must end in LF or CRLF, not CR alone");
		if (!parse_line(line, &parsed))
			cli_fail_at(CG_ERROR_SYNTAX, path, i + 1, "expected [NAME] or KEY = VALUE");
		if (*line == '[') {
			sections = cli_grow(sections, *count, sizeof *sections);
			sections[(*count)++] = section_of(line, parsed.section, i + 1);
		} else if (parsed.key) {
			last->settings = cli_grow(last->settings, last->count, sizeof *last->settings);
			last->settings[last->count++] = setting_of(line, parsed.key, i + 1);
		}
	}
	return sections;
}

bool list_sections(const char *path, struct cli_list *names)
{
	struct cli_list lines = {0};
	const bool found = read_lines(path, &lines);

	for (size_t i = 0; i < lines.count; i++) {
		struct parsed parsed;

		if (*lines.items[i] == '[' && parse_line(lines.items[i], &parsed))
			cli_append(names, parsed.section);
	}
	return found;
}
