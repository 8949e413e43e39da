/* --fold and --rename-*. A rule meets each name only once. */
#include <ctype.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

enum { GROUPS = 10, FOLDED = CLI_FIELDS };

struct rule {
	regex_t regex;
	char *replacement;
	bool global;
};

struct cli_renamer {
	struct rule *rules[CLI_FIELDS];
	uint32_t (*successors)[FOLDED + 1]; /* by name: the new name plus one, or 0 */
	size_t size;
};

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

static bool compile(struct pool *pool, struct rule *rule, const char *text, struct cg_error *error)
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

static void release_cache(void *renamer)
{
	free(((struct cli_renamer *)renamer)->successors);
}

bool cli_compile_renames(struct cli *cli, struct pool *pool, struct cg_error *error)
{
	cli->renamer = pool_own(pool, pool_allocate(pool, 1, sizeof *cli->renamer), release_cache);
	for (size_t field = 0; field < CLI_FIELDS; field++) {
		const struct cli_list *texts = &cli->renames[field];

		cli->renamer->rules[field] = pool_allocate(pool, texts->count, sizeof(struct rule));
		for (size_t i = 0; i < texts->count; i++)
			if (!compile(pool, &cli->renamer->rules[field][i], texts->items[i], error))
				return false;
	}
	return true;
}

static bool has_rules(const struct cli *cli)
{
	const struct cli_list *lists = cli->renames;

	return lists[CLI_OBJECT].count + lists[CLI_FILE].count + lists[CLI_FUNCTION].count > 0;
}

bool cli_renames(const struct cli *cli)
{
	return cli->fold || has_rules(cli);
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

static cg_name add_name(struct cg_names *names, struct cg_text text)
{
	if (text.size > CG_MAX_NAME)
		cli_fail_at(CG_ERROR_RESOURCE, NULL, 0, "a rule makes a name longer than %zu MiB",
		            CG_MAX_NAME >> 20);
	return cli_need_number(cg_name_add(names, text));
}

static cg_name apply(struct cg_names *names, const struct rule *rule, cg_name name)
{
	const struct cg_text text = cg_name_text(names, name);
	regmatch_t groups[GROUPS];
	size_t copied = 0, size;
	char *bytes;

	if (!find(rule, text, 0, groups))
		return name;

	FILE *result = cli_need(open_memstream(&bytes, &size));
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
	name = add_name(names, cg_text_trim((struct cg_text){bytes, size}));
	free(bytes);
	return name;
}

static uint32_t *successor_of(struct cli_renamer *renamer, cg_name name, size_t column)
{
	renamer->successors =
		cli_cover(renamer->successors, &renamer->size, name, sizeof *renamer->successors);
	return &renamer->successors[name][column];
}

cg_name cli_shown_name(struct cli *cli, enum cli_field field, cg_name name)
{
	if (cli->renames[field].count == 0)
		return name;

	uint32_t *successor = successor_of(cli->renamer, name, field);
	if (*successor == 0) {
		for (size_t i = 0; i < cli->renames[field].count; i++)
			name = apply(cli->names, &cli->renamer->rules[field][i], name);
		*successor = name + 1;
	}
	return *successor - 1;
}

static cg_function renamed(struct cli *cli, struct cg_identity own)
{
	const struct cg_identity shown = {
		cli_shown_name(cli, CLI_OBJECT, own.object),
		cli_shown_name(cli, CLI_FILE, own.file),
		cli_shown_name(cli, CLI_FUNCTION, own.name),
	};

	return cli_need_number(cg_function_add(cli->names, shown));
}

cg_function cli_restacked(struct cli *cli, cg_function shown, cg_function node)
{
	struct cg_identity identity = cg_function_identity(cli->names, shown);
	const struct cg_text whole = cg_function_name(cli->names, node);
	char *text = cli_format("%s%s", cg_name_text(cli->names, identity.name).bytes,
	                        whole.bytes + cg_unstacked(whole).size);

	identity.name = add_name(cli->names, cg_text_of(text));
	free(text);
	return cli_need_number(cg_function_add(cli->names, identity));
}

cg_function cli_shown_function(struct cli *cli, cg_function function, bool stacks)
{
	if (!cli_renames(cli))
		return function;

	struct cg_identity identity = cli_unstacked(cli, function, stacks);
	if (cli->fold) {
		uint32_t *successor = successor_of(cli->renamer, identity.name, FOLDED);

		if (*successor == 0)
			*successor = cli_need_number(cg_fold_name(cli->names, identity.name)) + 1;
		identity.name = *successor - 1;
	}
	return stacks ? cli_restacked(cli, renamed(cli, identity), function) : renamed(cli, identity);
}

struct cg_identity cli_unstacked(struct cli *cli, cg_function function, bool stacks)
{
	struct cg_identity identity = cg_function_identity(cli->names, function);

	if (stacks)
		identity.name = add_name(cli->names, cg_unstacked(cg_name_text(cli->names, identity.name)));
	return identity;
}

void cli_adjust_view(struct cli *cli, const struct cg_profile *profile, cg_function *view)
{
	if (cli->fold && !cg_fold_view(profile, view))
		cli_fail_memory();
	for (cg_function function = 0; has_rules(cli) && function < profile->function_count; function++)
		if (view[function] != CG_NONE)
			view[function] = renamed(cli, cg_function_identity(cli->names, view[function]));
}

cg_function *cli_view(struct cli *cli, const struct cg_profile *profile)
{
	cg_function *view = cli_need(cg_profile_view(profile));

	cli_adjust_view(cli, profile, view);
	return view;
}
