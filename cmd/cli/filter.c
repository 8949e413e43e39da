/* Chooses functions: --function, --file, --object, their --exclude- twins, and --root. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

/* The forms by which a name can match, from the closest to the loosest. */
enum form { WHOLE, UNMARKED, FOLDED, BARE, TEMPLATE, FORMS };
enum { UNMATCHED = CG_BIT(FORMS) };

enum { TRIED = 1, SELECTED = 2, EXCLUDED = 4 };

/* What a selecting pattern has met. */
enum { MATCH = 1, PART_OF_NAME = 2 };

/* A glob meets each name only once. */
struct cli_filter {
	uint8_t (*verdicts)[CLI_FIELDS]; /* by name */
	size_t size;
	uint8_t *met[CLI_FIELDS]; /* by selecting pattern */
};

/* A backslash quotes the next byte, or stands for itself, as in PHP's App\Models\*. */
static bool matches_whole(const char *pattern, struct cg_text name)
{
	return cg_text_is(name, pattern) ||
	       (strpbrk(pattern, "*?[\\") &&
	        (fnmatch(pattern, name.bytes, 0) == 0 ||
	         (strchr(pattern, '\\') && fnmatch(pattern, name.bytes, FNM_NOESCAPE) == 0)));
}

static bool matches_in(const char *pattern, enum cli_field field, struct cg_text name)
{
	return matches_whole(pattern, name) ||
	       (field != CLI_FUNCTION && matches_whole(pattern, cg_base_name(name)));
}

/* Makes a form of a function's name from the form before it. */
static cg_name loosen(struct cg_names *names, cg_name name, enum form form)
{
	if (form == FOLDED)
		return cli_need_number(cg_fold_name(names, name));

	const struct cg_text text = cg_name_text(names, name);
	const struct cg_text looser = form == UNMARKED ? cg_symbol(text)
	                              : form == BARE   ? cg_bare_name(text)
	                                               : cg_template_name(text);
	return looser.size == text.size ? name : cli_need_number(cg_name_add(names, looser));
}

/* A bit for each step of loosening that a match took, so that less is closer; or UNMATCHED. */
static uint32_t match_function(struct cg_names *names, const char *pattern, cg_name name)
{
	uint32_t steps = 0;

	for (enum form form = WHOLE; form < FORMS; form++) {
		const cg_name looser = form == WHOLE ? name : loosen(names, name, form);

		if (form != WHOLE && looser == name)
			continue;
		name = looser;
		steps |= CG_BIT(form);
		if (matches_whole(pattern, cg_name_text(names, name)))
			return steps;
	}
	return UNMATCHED;
}

/* Whether stars around the pattern would make it match. */
static bool is_part_of(const char *pattern, struct cg_text name)
{
	return !strpbrk(pattern, "*?[") && cg_text_find(name, pattern);
}

static bool fail_unmatched(struct cg_error *error, const char *noun, const char *option,
                           const char *pattern, bool part_of_name)
{
	const char *blank = *option ? " " : "";

	if (!part_of_name)
		return cli_error(error, CG_ERROR_USAGE, NULL, 0, "no %s matches %s%s'%s'", noun, option,
		                 blank, pattern);
	return cli_error(error, CG_ERROR_USAGE, NULL, 0,
	                 "no %s matches %s%s'%s'; '*%s*' would match part of a name", noun, option,
	                 blank, pattern, pattern);
}

/* Filters */

static void release_verdicts(void *filter)
{
	free(((struct cli_filter *)filter)->verdicts);
}

void cli_start_filter(struct cli *cli, struct pool *pool)
{
	cli->filter = pool_own(pool, pool_allocate(pool, 1, sizeof *cli->filter), release_verdicts);
	for (size_t field = 0; field < CLI_FIELDS; field++)
		cli->filter->met[field] = pool_allocate(pool, cli->selects[field].count, 1);
}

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

/* With `loosely`, a function's name is tried in all its forms. */
static uint8_t try_patterns(struct cli *cli, enum cli_field field, cg_name name, bool loosely)
{
	const struct cli_list *selects = &cli->selects[field], *excludes = &cli->excludes[field];
	const struct cg_text text = cg_name_text(cli->names, name);
	uint8_t *met = cli->filter->met[field], verdict = selects->count ? TRIED : TRIED | SELECTED;

	for (size_t i = 0; i < selects->count + excludes->count; i++) {
		const bool selecting = i < selects->count;
		const char *pattern = selecting ? selects->items[i] : excludes->items[i - selects->count];
		const bool found = loosely ? match_function(cli->names, pattern, name) != UNMATCHED
		                           : matches_in(pattern, field, text);

		if (found)
			verdict |= selecting ? SELECTED : EXCLUDED;
		if (selecting && (found || (!met[i] && is_part_of(pattern, text))))
			met[i] |= found ? MATCH : PART_OF_NAME;
	}
	return verdict;
}

/* A symbol's verdict serves all its calling contexts. NOLINTNEXTLINE(misc-no-recursion): 2 deep. */
static uint8_t judge(struct cli *cli, enum cli_field field, cg_name name)
{
	struct cli_filter *filter = cli->filter;

	if (cli->selects[field].count + cli->excludes[field].count == 0)
		return SELECTED;
	filter->verdicts = cli_cover(filter->verdicts, &filter->size, name, sizeof *filter->verdicts);
	if (filter->verdicts[name][field])
		return filter->verdicts[name][field];

	const cg_name symbol = field == CLI_FUNCTION ? loosen(cli->names, name, UNMARKED) : name;
	const uint8_t inherited = symbol == name ? 0 : judge(cli, field, symbol);
	const uint8_t own = try_patterns(cli, field, name, field == CLI_FUNCTION && symbol == name);
	return filter->verdicts[name][field] = own | inherited;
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

bool cli_patterns_matched(const struct cli *cli, struct cg_error *error)
{
	static const char *const nouns[] = {"object", "file", "function"};

	for (size_t field = 0; field < CLI_FIELDS; field++)
		for (size_t i = 0; i < cli->selects[field].count; i++)
			if (!(cli->filter->met[field][i] & MATCH))
				return fail_unmatched(error, nouns[field], "", cli->selects[field].items[i],
				                      cli->filter->met[field][i] & PART_OF_NAME);
	return true;
}

void cli_check_patterns(const struct cli *cli)
{
	struct cg_error error;

	if (!cli_patterns_matched(cli, &error))
		cli_fail(&error);
}

/* Nodes */

static struct cg_identity identity_at(const struct cg_graph *graph, uint32_t node)
{
	return cg_function_identity(graph->profile->names, graph->nodes[node].function);
}

bool cli_choose_nodes(const struct cg_graph *graph, const char *option, const char *pattern,
                      bool *chosen, struct cg_error *error)
{
	struct cg_names *names = graph->profile->names;
	bool found = false, part_of_name = false;

	for (uint32_t node = 0; node < graph->node_count; node++) {
		const cg_name name = identity_at(graph, node).name;

		if (match_function(names, pattern, name) != UNMATCHED)
			found = chosen[node] = true;
		else if (!found && !part_of_name)
			part_of_name = is_part_of(pattern, cg_name_text(names, name));
	}
	return found || fail_unmatched(error, "function", option, pattern, part_of_name);
}

static void fail_ambiguous(struct cg_error *error, const struct cg_names *names, const char *option,
                           const char *pattern, struct cg_identity a, struct cg_identity b)
{
	const bool by_object = a.object != b.object;

	cli_error(error, CG_ERROR_USAGE, NULL, 0,
	          "%s '%s' matches both %.200s in %s and %.200s in %s; give the whole name, or choose "
	          "with --file or --object",
	          option, pattern, cg_name_text(names, a.name).bytes,
	          cg_name_text(names, by_object ? a.object : a.file).bytes,
	          cg_name_text(names, b.name).bytes,
	          cg_name_text(names, by_object ? b.object : b.file).bytes);
}

uint32_t cli_choose_node(struct cli *cli, const struct cg_graph *graph, const char *option,
                         const char *pattern, struct cg_error *error)
{
	uint32_t best = CG_NONE, rival = CG_NONE;
	uint32_t closest = UNMATCHED;
	bool part_of_name = false;

	for (uint32_t node = 0; node < graph->node_count; node++) {
		const struct cg_identity identity = identity_at(graph, node);

		if (!cli_selects(cli, identity))
			continue;

		const uint32_t steps = match_function(cli->names, pattern, identity.name);
		part_of_name = part_of_name || is_part_of(pattern, cg_name_text(cli->names, identity.name));
		if (steps < closest) {
			closest = steps;
			best = node;
			rival = CG_NONE;
		} else if (steps == closest && best != CG_NONE && rival == CG_NONE) {
			rival = node;
		}
	}
	if (best == CG_NONE)
		fail_unmatched(error,
		               cli_has_selects(cli) ? "function that the filters select" : "function",
		               option, pattern, part_of_name);
	if (rival != CG_NONE)
		fail_ambiguous(error, cli->names, option, pattern, identity_at(graph, best),
		               identity_at(graph, rival));
	return rival == CG_NONE ? best : CG_NONE;
}
