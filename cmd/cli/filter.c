/* --function, --file, --object and their --exclude- twins. A glob meets each name only once. */
#include <fnmatch.h>
#include <stdlib.h>

#include "print/out.h"

enum { TRIED = 1, SELECTED = 2, EXCLUDED = 4 };

struct cli_filter {
	uint8_t (*verdicts)[CLI_FIELDS]; /* by name */
	size_t size;
	bool *used[CLI_FIELDS]; /* by selecting pattern */
};

static bool any_in(const struct cli_list *lists)
{
	return lists[CLI_OBJECT].count + lists[CLI_FILE].count + lists[CLI_FUNCTION].count > 0;
}

bool cli_has_selects(const struct cli *cli)
{
	return any_in(cli->selects);
}

bool cli_has_excludes(const struct cli *cli)
{
	return any_in(cli->excludes);
}

static bool matches_whole(const char *pattern, struct cg_text name)
{
	return cg_text_is(name, pattern) || fnmatch(pattern, name.bytes, 0) == 0;
}

bool cli_matches(const char *pattern, enum cli_field field, struct cg_text name)
{
	return matches_whole(pattern, name) ||
	       (field != CLI_FUNCTION && matches_whole(pattern, base_name(name)));
}

static struct cli_filter *filter_for(struct cli *cli, cg_name name)
{
	if (!cli->filter) {
		cli->filter = cli_allocate(1, sizeof *cli->filter);
		for (size_t field = 0; field < CLI_FIELDS; field++)
			cli->filter->used[field] = cli_allocate(cli->selects[field].count, sizeof(bool));
	}

	struct cli_filter *filter = cli->filter;
	filter->verdicts = cli_cover(filter->verdicts, &filter->size, name, sizeof *filter->verdicts);
	return filter;
}

static uint8_t judge(struct cli *cli, enum cli_field field, cg_name name)
{
	const struct cli_list *selects = &cli->selects[field], *excludes = &cli->excludes[field];

	if (selects->count + excludes->count == 0)
		return SELECTED;

	struct cli_filter *filter = filter_for(cli, name);
	uint8_t *verdict = &filter->verdicts[name][field];
	if (*verdict)
		return *verdict;

	const struct cg_text text = cg_name_text(cli->names, name);
	*verdict = selects->count ? TRIED : TRIED | SELECTED;
	for (size_t i = 0; i < selects->count; i++) {
		if (cli_matches(selects->items[i], field, text)) {
			filter->used[field][i] = true;
			*verdict |= SELECTED;
		}
	}
	for (size_t i = 0; i < excludes->count; i++)
		if (cli_matches(excludes->items[i], field, text))
			*verdict |= EXCLUDED;
	return *verdict;
}

static uint8_t judge_all(struct cli *cli, struct cg_identity identity)
{
	const uint8_t object = judge(cli, CLI_OBJECT, identity.object);
	const uint8_t file = judge(cli, CLI_FILE, identity.file);
	const uint8_t function = judge(cli, CLI_FUNCTION, identity.name);

	return (object & file & function & SELECTED) | ((object | file | function) & EXCLUDED);
}

bool cli_selects(struct cli *cli, struct cg_identity identity)
{
	return (judge_all(cli, identity) & SELECTED) != 0;
}

bool cli_excludes(struct cli *cli, struct cg_identity identity)
{
	return (judge_all(cli, identity) & EXCLUDED) != 0;
}

bool cli_keeps(struct cli *cli, struct cg_identity identity)
{
	return judge_all(cli, identity) == SELECTED;
}

void cli_check_patterns(const struct cli *cli)
{
	static const char *const nouns[] = {"object", "file", "function"};

	for (size_t field = 0; field < CLI_FIELDS; field++) {
		for (size_t i = 0; i < cli->selects[field].count; i++) {
			const char *pattern = cli->selects[field].items[i];

			if (cli->filter && cli->filter->used[field][i])
				continue;
			if (strpbrk(pattern, "*?["))
				cli_fail_usage("no %s matches '%s'", nouns[field], pattern);
			cli_fail_usage("no %s matches '%s'; '*%s*' would match part of a name", nouns[field],
			               pattern, pattern);
		}
	}
}
