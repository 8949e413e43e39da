/* Sorts the rows, and decides how many to show. */
#include "totals.h"

enum sort_key { SORT_SELF, SORT_INCLUSIVE, SORT_CALLS, SORT_NAME, SORT_KEYS };

static const char *const sort_keys[] = {"self", "inclusive", "calls", "name"};

/* --sort is KEY, EVENT or KEY:EVENT. Gives the event's name, or NULL for the first. */
static enum sort_key split_sort(const char *text, const char **event)
{
	*event = text;
	for (enum sort_key key = SORT_SELF; text && key < SORT_KEYS; key++) {
		const size_t size = strlen(sort_keys[key]);

		if (strncmp(text, sort_keys[key], size) == 0 && (text[size] == '\0' || text[size] == ':')) {
			*event = text[size] ? text + size + 1 : NULL;
			return key;
		}
	}
	return SORT_SELF;
}

bool sorts_by_graph(const struct cuts *cuts)
{
	const char *event;
	const enum sort_key key = split_sort(cuts->sort, &event);

	return key == SORT_INCLUSIVE || key == SORT_CALLS;
}

static size_t find_event(const struct cg_profile *profile, const char *name)
{
	for (size_t event = 0; event < profile->event_count; event++)
		if (!name || cg_text_is(cg_name_text(profile->names, profile->events[event]), name))
			return event;
	cli_fail_usage("--sort takes self, inclusive, calls, name, or an event that --event chose; "
	               "'%s' is none of these",
	               name);
}

static cg_cost sort_cost(const struct totals *totals, const struct row *row, enum sort_key key)
{
	switch (key) {
	case SORT_SELF:
		return row->self[totals->event];
	case SORT_INCLUSIVE:
		return row_inclusive(totals, row)[totals->event];
	case SORT_CALLS:
		return totals->graph->nodes[row->node].calls;
	default:
		return 0;
	}
}

static cg_name sort_name(const struct totals *totals, const struct row *row)
{
	switch (totals->by) {
	case BY_FUNCTION:
	case BY_THREAD:
		return row->identity.name;
	case BY_FILE:
	case BY_LINE:
		return row->identity.file;
	default:
		return row->identity.object;
	}
}

static int break_tie(uint32_t a, uint32_t b, void *context)
{
	const struct totals *totals = context;
	const struct row *x = &totals->rows[a], *y = &totals->rows[b];

	if (x->number != y->number)
		return x->number < y->number ? -1 : 1;
	if (x->identity.file != y->identity.file)
		return cg_name_compare(totals->cli->names, x->identity.file, y->identity.file);
	return cg_name_compare(totals->cli->names, x->identity.object, y->identity.object);
}

static cg_cost size_of(const struct totals *totals, const struct row *row)
{
	return cg_magnitude(row->self[totals->event]);
}

/* Costs count by their size, so that a profile with negative ones is cut fairly too. */
static void cut_at_threshold(struct totals *totals, struct cli_share threshold)
{
	cg_cost whole = 0, covered = 0;
	size_t count = 0;

	for (size_t i = 0; i < totals->row_count; i++)
		whole += size_of(totals, &totals->rows[i]);
	while (count < totals->shown_count && cli_compare_share(covered, threshold, whole) < 0)
		covered += size_of(totals, &totals->rows[totals->order[count++].item]);
	if (threshold.numerator < threshold.denominator)
		totals->shown_count = count;
}

static bool is_under(const struct totals *totals, const struct row *row, enum sort_key key,
                     struct cli_share floor)
{
	const cg_cost cost = sort_cost(totals, row, key == SORT_INCLUSIVE ? key : SORT_SELF);

	return cli_compare_share(cg_magnitude(cost), floor, share_base(totals)) < 0;
}

void order_rows(struct totals *totals, const struct cuts *cuts)
{
	const struct cli_share floor = cli_percent("--floor", cuts->floor ? cuts->floor : "0");
	const char *event;
	const enum sort_key key = split_sort(cuts->sort, &event);

	totals->event = find_event(totals->profile, event);
	totals->by_inclusive = key == SORT_INCLUSIVE;
	totals->order = cli_allocate(totals->row_count, sizeof *totals->order);
	for (uint32_t i = 0; i < totals->row_count; i++) {
		const struct row *row = &totals->rows[i];

		if (!cuts->floor || !is_under(totals, row, key, floor))
			totals->order[totals->shown_count++] =
				(struct cli_ranked){sort_cost(totals, row, key), i, sort_name(totals, row)};
	}
	cli_rank(totals->order, totals->shown_count, totals->cli->names, break_tie, totals);
	if (cuts->threshold)
		cut_at_threshold(totals, cli_percent("--threshold", cuts->threshold));
	if (cuts->top && strcmp(cuts->top, "all") != 0) {
		const uint64_t top = cli_number("--top", cuts->top, 0, INT64_MAX);

		totals->shown_count = top < totals->shown_count ? top : totals->shown_count;
	}
}
