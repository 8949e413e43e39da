/* --show, --sort and --threshold: which events are read, and what each is for. */
#include "annotate.h"
#include "cli/input.h"

static struct cli_share read_threshold(const char *option, const char *text)
{
	const struct cli_share share = cli_percent(option, text);

	if (share.numerator > share.denominator)
		cli_fail_usage("%s takes a percentage from 0 to 100, not '%s'", option, text);
	return share;
}

static void add_key(struct report *report, struct sort_key key)
{
	report->keys = cli_grow(report->keys, report->key_count, sizeof key);
	report->keys[report->key_count++] = key;
}

void parse_sort(struct report *report, const char *sort, const char *threshold)
{
	const struct cli_share common = read_threshold("--threshold", threshold);
	char *rest = sort ? cli_format("%s", sort) : NULL;
	bool any_own = false;

	for (char *item; (item = strsep(&rest, ","));) {
		struct sort_key key = {item, {0, 1}};
		char *colon = strrchr(item, ':');

		/* An event's name may hold a colon too: cycles:u. */
		if (colon && colon[1 + strspn(colon + 1, "0123456789.%")] == '\0') {
			key.threshold = read_threshold("--sort", colon + 1);
			*colon = '\0';
			any_own = true;
		}
		add_key(report, key);
	}
	if (!sort)
		add_key(report, (struct sort_key){0});
	if (!any_own)
		report->keys[0].threshold = common;
}

/* The name that an item of an event list gives its column. */
static struct cg_text label_of(const char *item)
{
	return cg_text_trim((struct cg_text){item, strcspn(item, ",=")});
}

static bool list_has(const char *list, struct cg_text label)
{
	for (const char *item = list; item; item = strchr(item, ',') ? strchr(item, ',') + 1 : NULL)
		if (cg_text_compare(label_of(item), label) == 0)
			return true;
	return false;
}

static const char *joined(const char *list, const char *more)
{
	return list && more ? cli_format("%s,%s", list, more) : list ? list : more;
}

static size_t find_event(const struct cg_profile *profile, const char *item)
{
	for (size_t event = 0; event < profile->event_count; event++) {
		const struct cg_text name = cg_name_text(profile->names, profile->events[event]);

		if (cg_text_is(name, item) || cg_text_compare(name, label_of(item)) == 0)
			return event;
	}
	cli_fail_usage("--sort takes the names of events, not '%s'", item);
}

/* Events that are read only to sort by come last, and are not shown. */
static void bind_keys(struct report *report, const struct cg_profile *profile, const char *shown)
{
	const bool shows_all = !shown || list_has(shown, cg_text_of("all"));
	size_t *events = &report->sheet.events;

	*events = profile->event_count;
	for (size_t i = 0; i < report->key_count && report->keys[i].name; i++) {
		struct sort_key *key = &report->keys[i];

		key->event = find_event(profile, key->name);
		if (!shows_all && !list_has(shown, label_of(key->name)) && key->event < *events)
			*events = key->event ? key->event : 1;
	}
	for (size_t event = 1; !report->keys[0].name && event < profile->event_count; event++)
		add_key(report, (struct sort_key){NULL, {0, 1}, event});
	report->sheet.key = report->keys[0].event;
}

static void note_recorded(void *context, const struct cg_part *part)
{
	struct report *report = context;

	if (report->others.count == 0)
		for (size_t event = 0; event < part->event_count; event++)
			cli_append(&report->others,
			           cg_name_text(report->sheet.cli->names, part->events[event]).bytes);
}

static void drop_shown(struct report *report, const struct cg_profile *profile)
{
	struct cli_list *others = &report->others;
	size_t count = 0;

	for (size_t i = 0; i < others->count; i++) {
		bool shown = false;

		for (size_t event = 0; event < report->sheet.events; event++)
			shown |=
				cg_text_is(cg_name_text(profile->names, profile->events[event]), others->items[i]);
		if (!shown)
			others->items[count++] = others->items[i];
	}
	others->count = count;
}

void load(struct report *report, const char *show)
{
	struct cli *cli = report->sheet.cli;
	const char *shown = joined(show, cli->events);
	const bool lines = report->automatic || report->operands.count > 0 || filters_files(cli);
	const bool sites = report->sides[CALLERS] || report->sides[CALLEES];
	struct cg_profile_options options = {
		.events = shown,
		.arcs = true,
		.detail_kinds = (lines ? CG_BIT(CG_SELF) : 0) | (lines || sites ? CG_BIT(CG_CALL) : 0),
		.detail_by = CG_BY_SOURCE_FILE | CG_BIT(CG_LINE),
		.on_part = note_recorded,
		.context = report,
	};

	for (size_t i = 0; i < report->key_count && report->keys[i].name; i++)
		if (!list_has(options.events, label_of(report->keys[i].name)))
			options.events = joined(options.events, report->keys[i].name);

	const struct cg_profile *profile = cli_load(cli, report->profiles, options);
	bind_keys(report, profile, shown);
	drop_shown(report, profile);
	report->sheet.graph = cli_need(cg_graph_new(profile, cli_view(cli, profile)));
}
