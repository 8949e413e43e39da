/* The options that make a comparison's request, for cg-diff's command line and cg-gate's suite. */
#include <string.h>

#include "view/comparison.h"

void comparison_option_table(struct comparison_options *options,
                             struct cli_option table[COMPARISON_OPTIONS])
{
	struct cli_list *limits = options->limits;
	const struct cli_option own[COMPARISON_OPTIONS] = {
		{"limit", 'l', "[EVENT=]N[%]", "fail if the total rises by more",
	     .list = &limits[LIMIT_RISE]},
		{"limit-each", 0, "[EVENT=]N[%]", "fail if any function does", .list = &limits[LIMIT_EACH]},
		{"limit-fall", 0, "[EVENT=]N[%]", "fail if the total falls by more; 75%",
	     .list = &limits[LIMIT_FALL]},
		{"max", 0, "[EVENT=]N", "fail if AFTER's total is larger", .list = &limits[LIMIT_MAX]},
		{"floor", 0, "N[%]", "let functions rise by less; 0.1% of the total",
	     .value = &options->floor},
		{"root", 'r', "FUNCTION", "compare this function's inclusive cost",
	     .value = &options->root},
		{"by", 0, "function|line", "what the rows are", .value = &options->by},
		{"all", 'a', NULL, "also list the functions that did not change", .flag = &options->all},
		{"exact", 0, NULL, "neither fold nor pair: compare names as written",
	     .flag = &options->exact},
	};

	memcpy(table, own, sizeof own);
}

bool comparison_settle(struct comparison_request *request, struct cli *cli, struct pool *pool,
                       const struct comparison_options *options, struct cg_error *error)
{
	*request = (struct comparison_request){cli, options->root, .exact = options->exact,
	                                       .all = options->all};
	for (enum limit_kind kind = 0; kind < LIMIT_KINDS; kind++)
		for (size_t i = 0; i < options->limits[kind].count; i++)
			if (!limits_add(&request->limits, pool, kind, options->limits[kind].items[i], error))
				return false;
	request->by_line = options->by && strcmp(options->by, "line") == 0;
	if (options->by && !request->by_line && strcmp(options->by, "function") != 0)
		return cli_error(error, CG_ERROR_USAGE, NULL, 0, "--by takes function or line, not '%s'",
		                 options->by);
	if (options->floor && !limits_set_floor(&request->limits, options->floor, error))
		return false;
	if (options->root && cli_has_excludes(cli))
		return cli_error(error, CG_ERROR_USAGE, NULL, 0,
		                 "nothing can be excluded from the inclusive cost that --root compares");
	cli->reading.partial &= request->limits.count == 0;
	return true;
}
