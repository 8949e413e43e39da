/* --fold and --rename-*. A rule meets each name only once. */
#include <stdlib.h>

#include "cli/cli.h"
#include "cli/rule.h"

/* The ways in which a name is changed: by the rules of each field, or folded with each of marks. */
enum { FOLDED = CLI_FIELDS, CHANGES = FOLDED + CG_ANY_MARKS + 1 };

struct cli_renamer {
	struct rule *rules[CLI_FIELDS];
	cg_name (*cache)[CHANGES]; /* by name: the new name plus one, or 0 if it is not known yet */
	size_t size;
};

static void release_cache(void *renamer)
{
	free(((struct cli_renamer *)renamer)->cache);
}

bool cli_compile_renames(struct cli *cli, struct pool *pool, struct cg_error *error)
{
	cli->renamer = pool_own(pool, pool_allocate(pool, 1, sizeof *cli->renamer), release_cache);
	for (size_t field = 0; field < CLI_FIELDS; field++) {
		const struct cli_list *texts = &cli->renames[field];

		cli->renamer->rules[field] = pool_allocate(pool, texts->count, sizeof(struct rule));
		for (size_t i = 0; i < texts->count; i++)
			if (!rule_compile(pool, &cli->renamer->rules[field][i], texts->items[i], error))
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

static cg_name add_name(struct cg_names *names, struct cg_text text)
{
	if (text.size > CG_MAX_NAME)
		cli_fail_at(CG_ERROR_RESOURCE, NULL, 0, "a rule makes a name longer than %zu MiB",
		            CG_MAX_NAME >> 20);
	return cli_need_number(cg_name_add(names, text));
}

static cg_name apply(struct cg_names *names, const struct rule *rule, cg_name name)
{
	size_t size;
	char *bytes = rule_apply(rule, cg_name_text(names, name), &size);

	if (bytes)
		name = add_name(names, cg_text_trim((struct cg_text){bytes, size}));
	free(bytes);
	return name;
}

static cg_name *cached(struct cli_renamer *renamer, cg_name name, size_t change)
{
	renamer->cache = cli_cover(renamer->cache, &renamer->size, name, sizeof *renamer->cache);
	return &renamer->cache[name][change];
}

cg_name cli_shown_name(struct cli *cli, enum cli_field field, cg_name name)
{
	if (cli->renames[field].count == 0)
		return name;

	cg_name *known = cached(cli->renamer, name, field);
	if (*known == 0) {
		for (size_t i = 0; i < cli->renames[field].count; i++)
			name = apply(cli->names, &cli->renamer->rules[field][i], name);
		*known = name + 1;
	}
	return *known - 1;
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

cg_function cli_shown_function(struct cli *cli, cg_function function, enum cg_marks marks)
{
	const bool stacks = marks == CG_NO_MARKS;

	if (!cli_renames(cli))
		return function;

	struct cg_identity identity = cli_unstacked(cli, function, stacks);
	if (cli->fold) {
		cg_name *known = cached(cli->renamer, identity.name, FOLDED + marks);

		if (*known == 0)
			*known = cli_need_number(cg_fold_marked(cli->names, identity.name, marks)) + 1;
		identity.name = *known - 1;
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
