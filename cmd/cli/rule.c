#include "cli/rule.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "cli/cli.h"

enum { GROUPS = 10 };

/* Takes the text up to the next delimiter off `rest`. NULL if there is none. */
static char *take_section(struct pool *pool, const char **rest, char delimiter)
{
	char *section = pool_allocate(pool, strlen(*rest) + 1, 1), *end = section;

	for (; **rest != delimiter; ++*rest) {
		if (**rest == '\0')
			return NULL;
		if (**rest == '\\' && (*rest)[1] != '\0' && *++*rest != delimiter)
			*end++ = '\\';
		*end++ = **rest;
	}
	++*rest;
	return section;
}

/* What a class such as \d stands for between brackets, or NULL. */
static const char *class_of(char letter)
{
	switch (letter | 0x20) {
	case 'd':
		return "0-9";
	case 'w':
		return "[:alnum:]_";
	case 's':
		return "[:space:]";
	default:
		return NULL;
	}
}

/* The size of the [^] that opens a list, or the [:alpha:] inside one. Its ] closes no list. */
static size_t bracket_size(const char *at, bool in_list)
{
	if (!in_list) {
		const size_t size = at[1] == '^' ? 2 : 1;

		return at[size] == ']' ? size + 1 : size;
	}

	const char *end = at[1] == ':' ? strstr(at + 2, ":]") : NULL;
	return end ? (size_t)(end + 2 - at) : 1;
}

/*
 * Valgrind's cg_diff takes Perl's or Python's expressions. This spells their \d, \w and \s as POSIX
 * does. It returns the first of their other forms, which POSIX would silently misread, or NULL.
 */
static const char *translate(char *to, const char *at)
{
	bool in_list = false;

	for (size_t size; *at; at += size) {
		const bool escape = *at == '\\' && at[1] != '\0',
				   negated = escape && isupper((uint8_t)at[1]);

		size = *at == '['                              ? bracket_size(at, in_list)
		       : escape && (!in_list || at[1] == '\\') ? 2
		                                               : 1;
		if (escape && class_of(at[1]) && !(in_list && negated)) {
			to = stpcpy(to, in_list ? "" : negated ? "[^" : "[");
			to = stpcpy(stpcpy(to, class_of(at[1])), in_list ? "" : "]");
			size = 2;
		} else if (escape ? isalpha((uint8_t)at[1]) && (in_list || (at[1] | 0x20) != 'b')
		                  : !in_list && strchr("*+?(", *at) && at[1] == '?') {
			return at;
		} else {
			to = mempcpy(to, at, size);
			in_list = *at == '[' || (in_list && *at != ']');
		}
	}
	return NULL;
}

static bool check_replacement(const struct rule *rule, const char *text, struct cg_error *error)
{
	for (const char *at = rule->replacement; *at && at[1]; at += *at == '\\' ? 2 : 1) {
		const bool is_group = cg_is_digit(at[1]) && (size_t)(at[1] - '0') <= rule->regex.re_nsub;

		if (*at == '\\' && cg_is_digit(at[1]) && !is_group)
			return cli_error(error, CG_ERROR_USAGE, NULL, 0, "the rule '%s' has no group \\%c",
			                 text, at[1]);
		if (*at == '$' && is_group && at[1] != '0')
			return cli_error(error, CG_ERROR_USAGE, NULL, 0,
			                 "in the rule '%s', write \\%c for the group, or \\$ for a dollar sign",
			                 text, at[1]);
	}
	return true;
}

static void release_regex(void *regex)
{
	regfree(regex);
}

bool rule_compile(struct pool *pool, struct rule *rule, const char *text, struct cg_error *error)
{
	const bool opens = text[0] == 's' && text[1] != '\0';
	const char *flags = opens ? text + 2 : text;
	const char *pattern = opens ? take_section(pool, &flags, text[1]) : NULL;

	rule->replacement = pattern ? take_section(pool, &flags, text[1]) : NULL;
	if (!rule->replacement || flags[strspn(flags, "gi")] != '\0')
		return cli_error(error, CG_ERROR_USAGE, NULL, 0,
		                 "a rule is s/regex/text/ and perhaps the flags g and i, not '%s'", text);
	rule->global = strchr(flags, 'g') != NULL;

	char *posix = pool_allocate(pool, strlen(pattern) + 1, sizeof "[^[:alnum:]_]");
	const char *foreign = translate(posix, pattern);
	if (foreign)
		return cli_error(
			error, CG_ERROR_USAGE, NULL, 0,
			"in the rule '%s': %.2s has no meaning here, in an extended regular expression", text,
			foreign);

	const int status =
		regcomp(&rule->regex, posix, REG_EXTENDED | (strchr(flags, 'i') ? REG_ICASE : 0));
	if (status != 0) {
		char problem[256];

		regerror(status, &rule->regex, problem, sizeof problem);
		return cli_error(error, CG_ERROR_USAGE, NULL, 0, "in the rule '%s': %s", text, problem);
	}
	pool_own(pool, &rule->regex, release_regex);
	return check_replacement(rule, text, error);
}

static void put_replacement(FILE *result, const char *replacement, const char *text,
                            const regmatch_t *groups)
{
	for (const char *at = replacement; *at; at++) {
		const bool escaped = *at == '\\' && at[1] != '\0';

		at += escaped;
		if (escaped ? *at < '0' || *at > '9' : *at != '&') {
			fputc(*at, result);
			continue;
		}

		const regmatch_t group = groups[escaped ? *at - '0' : 0];
		if (group.rm_so >= 0)
			fwrite(text + group.rm_so, 1, (size_t)(group.rm_eo - group.rm_so), result);
	}
}

static bool find(const struct rule *rule, struct cg_text text, size_t from, regmatch_t *groups)
{
	if (from > text.size ||
	    regexec(&rule->regex, text.bytes + from, GROUPS, groups, from > 0 ? REG_NOTBOL : 0) != 0)
		return false;
	for (size_t i = 0; i < GROUPS; i++)
		if (groups[i].rm_so >= 0)
			groups[i] =
				(regmatch_t){groups[i].rm_so + (regoff_t)from, groups[i].rm_eo + (regoff_t)from};
	return true;
}

char *rule_apply(const struct rule *rule, struct cg_text text, size_t *size)
{
	regmatch_t groups[GROUPS];
	size_t copied = 0;
	char *bytes;

	if (!find(rule, text, 0, groups))
		return NULL;

	FILE *result = cli_need(open_memstream(&bytes, size));
	do {
		const size_t start = (size_t)groups[0].rm_so, end = (size_t)groups[0].rm_eo;

		fwrite(text.bytes + copied, 1, start - copied, result);
		/* As in sed, nothing is matched right after a match. */
		if (end > copied || copied == 0)
			put_replacement(result, rule->replacement, text.bytes, groups);
		copied = end;
	} while (rule->global &&
	         find(rule, text, copied + (groups[0].rm_so == groups[0].rm_eo), groups));
	fwrite(text.bytes + copied, 1, text.size - copied, result);
	if (ferror(result) || fclose(result) != 0 || !bytes)
		cli_fail_memory();
	return bytes;
}
