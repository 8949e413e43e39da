/* Reads one model. Nothing here touches the terminal or another model, so any thread may do it. */
#include "model.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/input.h"
#include "view/assembly.h"
#include "view/tree.h"

struct loading {
	struct model *model;
	struct cg_events *events; /* computes each part's total */
	bool started;
};

static const char *copy(const struct model *model, struct cg_text text)
{
	return pool_format(model->pool, "%.*s", (int)text.size, text.bytes);
}

/* The user knows a pipe by its own name, not by that of its copy. */
static const char *as_named(const struct inputs *inputs, const char *file)
{
	for (size_t side = 0; file && side < SIDES; side++)
		for (size_t i = 0; i < inputs->files[side].count; i++)
			if (strcmp(file, inputs->files[side].items[i]) == 0)
				return inputs->named[side].items[i];
	return file;
}

const char *error_text(struct pool *pool, const struct cg_error *error)
{
	if (!error->file)
		return pool_format(pool, "%s", error->message);
	return error->line
	           ? pool_format(pool, "%s:%" PRIu64 ": %s", error->file, error->line, error->message)
	           : pool_format(pool, "%s: %s", error->file, error->message);
}

static void note_warning(void *context, const struct cg_error *warning)
{
	struct model *model = context;
	struct cg_error named = *warning;

	named.file = as_named(model->inputs, warning->file);
	pool_append(model->pool, &model->notes, error_text(model->pool, &named));
}

static bool has_event(const struct cg_names *names, const struct cg_part *part, const char *name)
{
	for (size_t event = 0; event < part->event_count; event++)
		if (cg_text_is(cg_name_text(names, part->events[event]), name))
			return true;
	return false;
}

static void note_events(struct loading *loading, const struct cg_part *part)
{
	struct model *model = loading->model;
	struct cli_list *recorded = &model->recorded;
	size_t kept = 0;

	for (size_t event = 0; !loading->started && event < part->event_count; event++)
		pool_append(model->pool, recorded,
		            cg_name_text(model->cli.names, part->events[event]).bytes);
	loading->started = true;
	for (size_t i = 0; i < recorded->count; i++)
		if (has_event(model->cli.names, part, recorded->items[i]))
			recorded->items[kept++] = recorded->items[i];
	recorded->count = kept;
}

static void note_part(void *context, const struct cg_part *part)
{
	struct loading *loading = context;
	struct model *model = loading->model;
	cg_cost totals[CG_MAX_EVENTS] = {0};
	struct cg_error error;

	/* What cannot be computed here fails the whole read too. */
	if (part->event_count == 0 || !cg_events_bind(loading->events, part, &error) ||
	    !cg_events_apply(loading->events, part->total, totals, &error))
		return;
	note_events(loading, part);
	if (model->part_count > 0 && part->index <= model->parts[model->part_count - 1].index)
		model->part_count = 0; /* those were BEFORE's */
	model->parts = pool_grow(model->pool, model->parts, model->part_count, sizeof *model->parts);
	model->parts[model->part_count++] = (struct part){
		part->index,
		pool_format(model->pool, "%s", as_named(model->inputs, part->input)),
		copy(model, part->pid),
		copy(model, part->thread),
		copy(model, part->command),
		totals[0],
	};
}

static bool read_one(struct model *model, struct cg_profile_options options)
{
	struct cli_input input;

	if (!cli_read(&model->cli, model->pool, model->inputs->files[AFTER], options, &input,
	              &model->error))
		return false;
	for (size_t i = 0; i < input.notes.count; i++)
		pool_append(model->pool, &model->notes, input.notes.items[i]);
	for (enum cg_flaw flaw = 0; flaw < CG_FLAWS; flaw++)
		if (input.run->flaws & CG_BIT(flaw))
			pool_append(model->pool, &model->notes, cg_flaw_message(flaw));
	model->views[AFTER] = pool_own(model->pool, cli_view(&model->cli, input.profile), free);
	model->sheets[AFTER].graph = pool_graph(model->pool, input.profile, model->views[AFTER]);
	return true;
}

static bool read_both(struct model *model, struct cg_profile_options options)
{
	const struct cli_list *files = model->inputs->files;
	const struct sides_request request = {{files[BEFORE], files[AFTER]}, options};

	model->sides = sides_load(&model->cli, model->pool, &request, &model->error);
	if (!model->sides)
		return false;
	for (size_t i = 0; i < model->sides->notes.count; i++)
		pool_append(model->pool, &model->notes, model->sides->notes.items[i]);
	for (size_t side = 0; side < SIDES; side++) {
		model->views[side] = model->sides->side[side].view;
		model->sheets[side].graph = model->sides->side[side].graph;
	}
	return true;
}

static void index_code(struct model *model)
{
	const struct cli_list *includes = &model->cli.includes, *files = &model->inputs->files[AFTER];
	struct code *code = &model->code;
	struct cg_error error;

	*code = (struct code){&model->sheets[AFTER], model_before(model), NULL,
	                      sources_new(model->pool, model->cli.names)};
	for (size_t i = 0; i < includes->count; i++)
		if (!sources_include(code->sources, includes->items[i], &error))
			note_warning(model, &error);
	for (size_t i = 0; i < files->count; i++)
		sources_date(code->sources, files->items[i]);
	if (model->sides)
		code->alignment = alignment_new(model->pool, &model->cli, code->before->graph,
		                                code->after->graph, model->inputs->patch);
	/* Against a baseline, every line would look new. */
	if (model->sides && !code->alignment->has_lines[BEFORE])
		code->before = NULL;
	code_index(model->pool, code);
}

void model_read(struct model *model)
{
	const bool compares = model->inputs->files[BEFORE].count > 0;
	const bool addresses = model->depth == DEPTH_ADDRESSES;
	struct loading loading = {model};
	const struct cg_profile_options options = {
		.arcs = true,
		/* A comparison opens on its causes, and they have lines. */
		.detail_kinds = addresses                                ? ASSEMBLY_KINDS
	                    : compares || model->depth > DEPTH_FIRST ? LISTING_KINDS
	                                                             : 0,
		.detail_by = addresses ? ASSEMBLY_BY : LISTING_BY,
		.on_part = model->depth == DEPTH_FIRST ? note_part : NULL,
		.context = &loading,
	};

	if (!cli_renew(&model->cli, model->pool, &model->error))
		return;
	model->cli.reading.warn = note_warning;
	model->cli.reading.context = model;
	loading.events = cli_need(cg_events_new(model->cli.names, model->cli.events));
	model->loaded = compares ? read_both(model, options) : read_one(model, options);
	cg_events_free(loading.events);
	if (!model->loaded) {
		model->error.file = as_named(model->inputs, model->error.file);
		return;
	}
	for (size_t side = 0; side < SIDES; side++) {
		model->sheets[side].cli = &model->cli;
		model->sheets[side].events = model_profile(model)->event_count;
	}
	index_code(model);
}

struct tree *model_tree(struct model *model, size_t event)
{
	const struct tree_request request = {
		{model->sheets[BEFORE].graph, model->sheets[AFTER].graph}, event, 1, &model->cli};

	if (!model->trees[event])
		model->trees[event] = tree_new(model->pool, &request);
	return model->trees[event];
}

static bool keeps_all(const struct call *call, void *context)
{
	(void)call;
	(void)context;
	return true;
}

static const struct neighbours *neighbours_of(struct model *model, size_t side,
                                              enum direction direction)
{
	const struct sheet *sheet = &model->sheets[side];
	struct neighbours **both = &model->neighbours[sheet->key][side];

	if (!sheet->graph)
		return NULL;
	if (!*both) {
		struct calls *calls = pool_allocate(model->pool, 1, sizeof *calls);

		*calls = calls_list(model->pool, sheet, CALLS_BY_PAIR, (struct call_filter){keeps_all});
		*both = pool_allocate(model->pool, DIRECTIONS, sizeof **both);
		for (enum direction each = 0; each < DIRECTIONS; each++)
			(*both)[each] = neighbours_new(model->pool, sheet, calls, each);
	}
	return &(*both)[direction];
}

struct paired_calls model_calls(struct model *model, struct pool *pool, cg_function function,
                                enum direction direction)
{
	const struct sheet *const sheets[] = {model_before(model), &model->sheets[AFTER]};
	const struct neighbours *const neighbours[] = {neighbours_of(model, BEFORE, direction),
	                                               neighbours_of(model, AFTER, direction)};

	return calls_around(pool, sheets, neighbours, function);
}

void model_prepare(struct model *model)
{
	model_calls(model, model->pool, CG_NONE, CALLEES);
	listing_of_function(model->pool, &model->code, CG_NONE, 0);
	model_tree(model, 0);
}

cg_name model_name(struct model *to, const struct model *from, cg_name name)
{
	return name == CG_NONE || to == from
	           ? name
	           : cli_need_number(cg_name_add(to->cli.names, cg_name_text(from->cli.names, name)));
}

cg_function model_function(struct model *to, const struct model *from, cg_function function)
{
	if (function == CG_NONE || to == from)
		return function;

	const struct cg_identity old = cg_function_identity(from->cli.names, function);
	const struct cg_identity new = {model_name(to, from, old.object),
	                                model_name(to, from, old.file), model_name(to, from, old.name)};
	return cli_need_number(cg_function_add(to->cli.names, new));
}
