#include "view/baseline.h"

#include <stdlib.h>

struct cg_profile_options merged_options(const char *events)
{
	return (struct cg_profile_options){events ? events : "all", true, CG_BIT(CG_KINDS) - 1,
	                                   CG_BY_PLACE};
}

struct cg_profile_options baseline_options(const char *events)
{
	return (struct cg_profile_options){events ? events : "all", true};
}

static const cg_name *shown_files(struct cli *cli, struct pool *pool,
                                  const struct cg_profile *profile)
{
	cg_name *files = pool_allocate(pool, cg_name_count(cli->names), sizeof *files);

	for (uint32_t i = 0; i < profile->detail_count; i++) {
		const cg_name file = cg_profile_detail(profile, i).source_file;

		files[file] = cli_shown_name(cli, CLI_FILE, file);
	}
	return files;
}

cg_function keep_reentry(struct cg_names *names, cg_function shown, cg_function own)
{
	struct cg_identity identity = cg_function_identity(names, shown);
	const struct cg_text name = cg_name_text(names, identity.name);

	if (shown == own || !cg_is_reentry(cg_function_name(names, own)) || cg_is_reentry(name))
		return shown;

	char *marked = cli_format("%s'2", name.bytes);
	identity.name = cli_need_number(cg_name_add(names, cg_text_of(marked)));
	free(marked);
	return cli_need_number(cg_function_add(names, identity));
}

/* Stack nodes stay apart, and a function that the filters leave out can still be called. */
static void alter(struct cli *cli, struct pool *pool, const struct cg_profile *profile,
                  cg_function *functions, struct cg_merge_view *view)
{
	bool *left_out = pool_allocate(pool, profile->function_count, sizeof *left_out);
	const cg_function *shown = pool_own(pool, cli_view(cli, profile), free);

	for (cg_function function = 0; function < profile->function_count; function++) {
		if (shown[function] == CG_NONE)
			continue;
		left_out[function] = !cli_keeps(cli, cg_function_identity(cli->names, shown[function]));
		functions[function] = profile->presence[function] & CG_IS_STACK_NODE
		                          ? cli_restacked(cli, shown[function], function)
		                          : keep_reentry(cli->names, shown[function], function);
	}
	view->left_out = left_out;
	view->files = shown_files(cli, pool, profile);
}

static bool write_view(struct cli *cli, const struct cli_input *input, bool is_baseline,
                       struct cg_writer *writer, struct cg_error *error)
{
	const struct cg_profile *profile = input->profile;
	struct pool *pool = pool_new();
	cg_function *functions = pool_allocate(pool, profile->function_count, sizeof *functions);
	struct cg_merge_view view = {functions, .without_command = is_baseline, .run = input->run,
	                             .without_positions = is_baseline};

	if (!cg_run_count(input->run, profile))
		cli_fail_memory();
	for (cg_function function = 0; function < profile->function_count; function++)
		functions[function] = function;
	if (cli_renames(cli) || cli_has_selects(cli) || cli_has_excludes(cli))
		alter(cli, pool, profile, functions, &view);
	if (is_baseline)
		baseline_drop_paths(profile, functions);

	const bool written =
		cli_patterns_matched(cli, error) && cg_write_merged(writer, profile, view, error);
	pool_free(pool);
	return written;
}

bool merged_write(struct cli *cli, const struct cli_input *input, struct cg_writer *writer,
                  struct cg_error *error)
{
	return write_view(cli, input, false, writer, error);
}

bool baseline_write(struct cli *cli, const struct cli_input *input, struct cg_writer *writer,
                    struct cg_error *error)
{
	struct cli unfolded = *cli;

	unfolded.fold = false;
	return write_view(&unfolded, input, true, writer, error);
}
