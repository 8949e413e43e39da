#include "view/sides.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "view/baseline.h"

/* A graph of fewer arcs is built in less time than a thread takes to start. */
enum { ARCS_FOR_THREAD = 4000 };

struct loader {
	struct cli *cli;
	struct pool *pool;
	struct sides *sides;
	struct cg_error *error;
};

static void add_note(struct sides *sides, struct pool *pool, size_t side, const char *text)
{
	static const char *const prefixes[] = {"BEFORE: ", "AFTER: ", ""};

	pool_append(pool, &sides->notes, pool_format(pool, "%s%s", prefixes[side], text));
}

void sides_object(struct sides *sides, struct pool *pool, size_t side, const char *reason)
{
	add_note(sides, pool, side, reason);
	if (sides->comparable)
		cli_error(&sides->refusal, CG_ERROR_UNSUPPORTED,
		          side < SIDES ? sides->side[side].label : NULL, 0, "no limit can be checked: %s",
		          reason);
	sides->comparable = false;
}

static void hear(void *context, const struct cg_objection *objection)
{
	const struct loader *loader = context;
	const size_t side = objection->side == CG_BEFORE  ? BEFORE
	                    : objection->side == CG_AFTER ? AFTER
	                                                  : SIDES;

	if (objection->decisive)
		sides_object(loader->sides, loader->pool, side, objection->message);
	else
		add_note(loader->sides, loader->pool, side, objection->message);
}

/* Reading */

/* The item of the list that defines a formula of this name, or else the name. */
static struct cg_text definition_of(const char *list, struct cg_text name)
{
	for (struct cg_text rest = cg_text_of(list ? list : ""); rest.size > 0;) {
		const struct cg_text item = cg_take_event(&rest), label = cg_event_label(item);

		if (label.size < item.size && cg_text_compare(label, name) == 0)
			return item;
	}
	return name;
}

/* "all", or the first event, could mean something else in AFTER. */
static const char *same_events(struct pool *pool, const char *list, const struct cg_profile *before)
{
	const char *same = "";

	for (size_t i = 0; i < before->event_count; i++) {
		const struct cg_text item =
			definition_of(list, cg_name_text(before->names, before->events[i]));

		same = pool_format(pool, "%s%s%.*s", same, i ? "," : "", (int)item.size, item.bytes);
	}
	return same;
}

/*
 * A merged profile is one part, of no thread or process. It can stand for a choice of those only
 * if it was made with the same choice.
 */
static bool read_side(const struct loader *loader, struct cli_list operands,
                      struct cg_profile_options options, struct cli_input *input)
{
	const cg_name selection =
		cli_need_number(cg_selection_of(loader->cli->names, &loader->cli->reading));
	const bool is_read =
		cli_read(loader->cli, loader->pool, operands, options, input, loader->error);
	struct cli whole = *loader->cli;
	struct cg_error ignored;

	if (selection == 0 || (!is_read && loader->error->kind != CG_ERROR_UNSUPPORTED))
		return is_read;
	whole.reading = (struct cg_reader_options){.jobs = whole.reading.jobs};
	if (!is_read && !cli_read(&whole, loader->pool, operands, options, input, &ignored))
		return false;
	if (!input->run->merged)
		return is_read;
	return input->run->selection == selection ||
	       (is_read && input->run->parts == input->profile->part_count) ||
	       cli_error(loader->error, CG_ERROR_UNSUPPORTED, operands.items[0], 0,
	                 "its parts were merged; make it with %s too",
	                 cg_name_text(whole.names, selection).bytes);
}

static bool read_sides(const struct loader *loader, const struct sides_request *request)
{
	struct cg_profile_options options = request->options;

	options.arcs = true;
	options.events = options.events ? options.events : loader->cli->events;
	for (size_t i = 0; i < SIDES; i++) {
		struct cli_input input;

		if (!read_side(loader, request->operands[i], options, &input))
			return false;
		if (!cg_run_count(input.run, input.profile))
			cli_fail_memory();
		loader->sides->side[i] =
			(struct side){request->operands[i].items[0], input.profile, input.run};
		for (size_t note = 0; note < input.notes.count; note++)
			add_note(loader->sides, loader->pool, i, input.notes.items[note]);
		options.events = same_events(loader->pool, options.events, input.profile);
	}
	return true;
}

/* Pairing */

static void pair_sides(const struct loader *loader, bool exact)
{
	struct side *side = loader->sides->side;

	for (size_t i = 0; i < SIDES; i++)
		side[i].view = pool_own(loader->pool, cg_profile_view(side[i].profile), free);
	for (size_t i = 0; i < SIDES; i++)
		if (side[i].run->merged)
			baseline_restore_paths(side[i].profile, side[i].view, side[!i].profile);
	for (size_t i = 0; i < SIDES; i++) {
		const size_t count = side[i].profile->function_count;

		cli_adjust_view(loader->cli, side[i].profile, side[i].view);
		side[i].unpaired = memcpy(pool_allocate(loader->pool, count, sizeof(cg_function)),
		                          side[i].view, count * sizeof(cg_function));
	}
	if (!exact &&
	    !cg_pair(side[BEFORE].profile, side[BEFORE].view, side[AFTER].profile, side[AFTER].view))
		cli_fail_memory();
}

/* Graphs */

struct building {
	struct side *side;
	bool compact;
	struct pool *pool; /* its own, as it may run in a thread */
};

static void *build_graph(void *argument)
{
	const struct building *building = argument;
	struct side *side = building->side;

	side->graph = pool_graph(building->pool, side->profile, side->view);
	if (building->compact)
		cg_graph_shrink(side->graph);
	/* Lines may show a rename, after which the graph is built again. */
	if (building->compact && side->profile->detail_count == 0)
		cg_profile_drop_arcs(side->profile);
	return NULL;
}

static void release_pool(void *pool)
{
	pool_free(pool);
}

/* Stacks take turns, since they need far more memory to build than their graphs keep. */
static void build_graphs(const struct loader *loader)
{
	const struct cg_profile *profile = loader->sides->side[BEFORE].profile;
	struct building buildings[SIDES];
	pthread_t thread;

	for (size_t i = 0; i < SIDES; i++)
		buildings[i] = (struct building){&loader->sides->side[i], loader->sides->compact,
		                                 pool_own(loader->pool, pool_new(), release_pool)};
	/* With this name there, building only reads the names. */
	cli_need_number(cg_name_add(profile->names, cg_text_of(CG_REPORT_OBJECT)));

	const bool apart = loader->cli->reading.jobs != 1 && !profile->stacks &&
	                   profile->arc_count >= ARCS_FOR_THREAD &&
	                   pthread_create(&thread, NULL, build_graph, &buildings[BEFORE]) == 0;
	if (!apart)
		build_graph(&buildings[BEFORE]);
	build_graph(&buildings[AFTER]);
	if (apart)
		pthread_join(thread, NULL);
}

struct sides *sides_load(struct cli *cli, struct pool *pool, const struct sides_request *request,
                         struct cg_error *error)
{
	struct loader loader = {cli, pool, pool_allocate(pool, 1, sizeof(struct sides)), error};
	const struct side *side = loader.sides->side;

	cli->fold |= !request->exact;
	loader.sides->comparable = true;
	loader.sides->compact = request->compact;
	if (!read_sides(&loader, request))
		return NULL;
	cg_runs_compare(side[BEFORE].profile, side[BEFORE].run, side[AFTER].profile, side[AFTER].run,
	                hear, &loader);
	pair_sides(&loader, request->exact);
	build_graphs(&loader);
	return loader.sides;
}
