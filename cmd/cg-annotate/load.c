/* Reads the profiles. --show, --sort and --threshold say which events, and what each is for. */
#include "annotate.h"
#include "cli/input.h"
#include "report/before.h"

static void add_key(struct report *report, struct sort_key key)
{
	report->keys = cli_grow(report->keys, report->key_count, sizeof key);
	report->keys[report->key_count++] = key;
}

void parse_sort(struct report *report, const char *sort, const char *threshold)
{
	const struct cli_share common = cli_threshold("--threshold", threshold);
	bool any_own = false;

	for (struct cg_text rest = cg_text_of(sort ? sort : ""); rest.size > 0;) {
		const struct cg_text item = cg_take_event(&rest);
		char *name = cli_format("%.*s", (int)item.size, item.bytes), *colon = strrchr(name, ':');
		struct sort_key key = {name, {0, 1}};

		/* An event's name may hold a colon too: cycles:u. */
		if (colon && colon[1 + strspn(colon + 1, "0123456789.%")] == '\0') {
			key.threshold = cli_threshold("--sort", colon + 1);
			*colon = '\0';
			any_own = true;
		}
		add_key(report, key);
	}
	if (report->key_count == 0)
		add_key(report, (struct sort_key){NULL, {0, 1}});
	if (!any_own)
		report->keys[0].threshold = common;
}

static const char *joined(const char *list, const char *more)
{
	return list && more ? cli_format("%s,%s", list, more) : list ? list : more;
}

/* Returns how many events are shown. Those that are read only to sort by come last. */
static size_t bind_keys(struct report *report, const struct cg_profile *profile, const char *shown)
{
	const bool shows_all = !shown || cg_lists_event(shown, cg_text_of("all"));
	size_t count = profile->event_count;

	for (size_t i = 0; i < report->key_count && report->keys[i].name; i++) {
		struct sort_key *key = &report->keys[i];

		key->event = cg_find_event(profile, cg_text_of(key->name));
		if (key->event == CG_NONE)
			cli_fail_usage("--sort takes the names of events, not '%s'", key->name);
		if (!shows_all && !cg_lists_event(shown, cg_text_of(key->name)) && key->event < count)
			count = key->event ? key->event : 1;
	}
	for (size_t event = 1; !report->keys[0].name && event < profile->event_count; event++)
		add_key(report, (struct sort_key){NULL, {0, 1}, event});
	return count;
}

static void note_recorded(void *context, const struct cg_part *part)
{
	struct report *report = context;

	if (report->unshown_events.count == 0)
		for (size_t event = 0; event < part->event_count; event++)
			cli_append(&report->unshown_events,
			           cg_name_text(report->cli->names, part->events[event]).bytes);
}

static void drop_shown(struct cli_list *events, const struct sheet *sheet)
{
	size_t count = 0;

	for (size_t i = 0; i < events->count; i++)
		if (cg_find_event(sheet->graph->profile, cg_text_of(events->items[i])) >= sheet->events)
			events->items[count++] = events->items[i];
	events->count = count;
}

static struct cg_profile_options options_of(struct report *report, const char *shown)
{
	const bool lines = report->automatic || report->top_lines > 0 || report->sources.count > 0 ||
	                   filters_files(report->cli) || report->cli->before;
	const bool sites = report->tree[CALLERS] || report->tree[CALLEES];
	struct cg_profile_options options = {
		.events = shown,
		.arcs = true,
		.detail_kinds = report->assembly ? ASSEMBLY_KINDS
	                    : lines          ? LISTING_KINDS
	                    : sites          ? CG_BIT(CG_CALL)
	                                     : 0,
		.detail_by = report->assembly ? ASSEMBLY_BY : LISTING_BY,
		.on_part = note_recorded,
		.context = report,
	};

	for (size_t i = 0; i < report->key_count && report->keys[i].name; i++)
		if (!cg_lists_event(options.events, cg_text_of(report->keys[i].name)))
			options.events = joined(options.events, report->keys[i].name);
	return options;
}

static void load_one(struct report *report, struct cg_profile_options options)
{
	const struct cg_profile *profile = cli_load(report->cli, report->profiles, options);

	report->sides[AFTER].sheet.graph =
		cli_need(cg_graph_new(profile, cli_view(report->cli, profile)));
}

/* Against a side that has no lines, every line would seem to be new, or gone. */
static void drop_lines_of_one_side(struct report *report)
{
	const bool *has_lines = report->code.alignment->has_lines;

	if (has_lines[BEFORE] == has_lines[AFTER])
		return;
	cli_note("%s has no lines, as a baseline has none, so only functions are compared",
	         has_lines[AFTER] ? report->cli->before : report->profiles.items[0]);
	report->automatic = false;
	report->top_lines = report->sources.count = 0;
}

static void load_both(struct report *report, struct cg_profile_options options)
{
	struct cli *cli = report->cli;
	const struct patch *patch = load_patch(cli, report->pool);
	const struct sides *sides = load_sides(cli, report->pool, report->profiles, options);

	for (size_t side = 0; side < SIDES; side++)
		report->sides[side].sheet.graph = sides->side[side].graph;
	report->code.before = &report->sides[BEFORE].sheet;
	report->code.alignment = alignment_new(report->pool, cli, sides->side[BEFORE].graph,
	                                       sides->side[AFTER].graph, patch);
	drop_lines_of_one_side(report);
}

static struct sources *open_sources(const struct report *report)
{
	const struct cli_list *includes = &report->cli->includes, files = cli_files(report->profiles);
	struct sources *sources = sources_new(report->pool, report->cli->names);
	struct cg_error error;

	for (size_t i = 0; i < includes->count; i++)
		if (!sources_include(sources, includes->items[i], &error))
			cli_note("%s", error.message);
	for (size_t i = 0; i < files.count; i++)
		sources_date(sources, files.items[i]);
	return sources;
}

void load(struct report *report, const char *show)
{
	const char *shown = joined(show, report->cli->events);
	struct sheet *after = &report->sides[AFTER].sheet;

	if (report->cli->before)
		load_both(report, options_of(report, shown));
	else
		load_one(report, options_of(report, shown));

	const size_t events = bind_keys(report, after->graph->profile, shown);
	for (size_t side = 0; side < SIDES; side++) {
		struct sheet *sheet = &report->sides[side].sheet;

		*sheet = (struct sheet){report->cli, sheet->graph,          report->out,
		                        events,      report->keys[0].event, report->percents};
	}
	drop_shown(&report->unshown_events, after);
	report->code.after = after;
	report->code.sources = open_sources(report);
	code_index(report->pool, &report->code);
}
