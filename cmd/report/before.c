#include "report/before.h"

#include <string.h>

#include "cli/input.h"

const struct patch *load_patch(struct cli *cli, struct pool *pool)
{
	struct cg_error error;

	if (!cli->patch)
		return NULL;

	const struct patch *patch = patch_read(pool, cli->patch, &error);
	if (!patch)
		cli_fail(&error);
	cli->stdin_taken = strcmp(cli->patch, "-") == 0;
	return patch;
}

const struct sides *load_sides(struct cli *cli, struct pool *pool, struct cli_list operands,
                               struct cg_profile_options options)
{
	const struct sides_request request = {{{&cli->before, 1}, operands}, options};
	struct cg_error error;

	cli_show_reading(cli);

	const struct sides *sides = sides_load(cli, pool, &request, &error);
	if (!sides)
		cli_fail(&error);
	for (size_t i = 0; i < sides->notes.count; i++)
		cli_note("%s", sides->notes.items[i]);
	return sides;
}
