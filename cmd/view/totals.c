#include "view/totals.h"

#include <stdlib.h>

static const cg_cost zeros[CG_MAX_EVENTS];

struct key {
	struct cg_identity identity;
	uint32_t unused;
	uint64_t number;
};

struct summing {
	struct totals *totals;
	struct totals_source source;
	struct cg_table *sums; /* struct key to the costs of the row of that number */
	cg_cost *kept;
};

uint32_t totals_details(enum grouping by)
{
	static const uint32_t details[] = {
		[BY_FILE] = CG_BY_SOURCE_FILE,
		[BY_LINE] = CG_BY_SOURCE_FILE | CG_BIT(CG_LINE),
		[BY_INSTR] = CG_BIT(CG_INSTR),
		[BY_PART] = CG_BY_PART,
	};

	return details[by];
}

static struct key key_of(enum grouping by, const struct totals_row *row)
{
	/* An address belongs to one function, whatever Callgrind calls its activations. */
	if (by == BY_INSTR)
		return (struct key){{.object = row->identity.object}, .number = row->number};
	return (struct key){row->identity, .number = row->number};
}

static void add_costs(struct summing *summing, struct cg_identity identity, uint64_t number,
                      const cg_cost *costs)
{
	struct totals *totals = summing->totals;
	const struct totals_row row = {identity, CG_NONE, number};
	const struct key key = key_of(totals->by, &row);
	const uint32_t place = cli_need_number(cg_table_add(summing->sums, &key));

	if (place == totals->row_count)
		totals->rows[totals->row_count++] = row;
	cg_add_costs(cg_table_value(summing->sums, place), costs, totals->profile->event_count);
}

static bool keep(struct summing *summing, struct cg_identity identity, cg_function function,
                 const cg_cost *costs)
{
	const size_t events = summing->totals->profile->event_count;

	if (!summing->kept)
		return true;
	if (!cli_keeps(summing->totals->cli, identity))
		return false;
	cg_add_costs(summing->kept + function * events, costs, events);
	return true;
}

static void sum_functions(struct summing *summing)
{
	struct totals *totals = summing->totals;
	const struct cg_profile *profile = totals->profile;
	const cg_function *view = summing->source.view;
	bool one_to_one = totals->by == BY_FUNCTION;

	for (cg_function function = 0; one_to_one && function < profile->function_count; function++)
		one_to_one = view[function] == function || view[function] == CG_NONE;
	for (cg_function function = 0; function < profile->function_count; function++) {
		if (!(profile->presence[function] & CG_HAS_SELF) || view[function] == CG_NONE)
			continue;

		const struct cg_identity identity = cg_function_identity(profile->names, view[function]);
		const cg_cost *self = profile->self + function * profile->event_count;
		if (!keep(summing, identity, function, self))
			continue;
		if (one_to_one)
			totals->rows[totals->row_count++] = (struct totals_row){identity, CG_NONE, 0, self};
		else if (totals->by == BY_OBJECT)
			add_costs(summing, (struct cg_identity){.object = identity.object}, 0, self);
		else
			add_costs(summing, identity, 0, self);
	}
}

static void add_to_part(struct summing *summing, uint64_t part, const cg_cost *costs)
{
	const struct totals_row *row = &summing->source.parts[part];

	add_costs(summing, row->identity, row->number, costs);
}

static void sum_detail(struct summing *summing, const struct cg_record *detail, cg_function shown)
{
	struct cli *cli = summing->totals->cli;
	const enum grouping by = summing->totals->by;
	const struct alignment *alignment = summing->source.alignment;
	struct cg_identity identity = cg_function_identity(cli->names, shown);

	if (by == BY_FILE || by == BY_LINE)
		identity.file = cli_shown_name(cli, CLI_FILE, detail->source_file);
	if (!keep(summing, identity, detail->function, detail->values))
		return;
	if (alignment && alignment_find(alignment, identity.file))
		identity.file = alignment_find(alignment, identity.file)->name;
	if (by == BY_PART)
		add_to_part(summing, detail->part, detail->values);
	else if (by == BY_INSTR)
		add_costs(summing, identity, detail->position[CG_INSTR], detail->values);
	else
		add_costs(summing, (struct cg_identity){.file = identity.file},
		          by == BY_LINE ? detail->position[CG_LINE] : 0, detail->values);
}

static void sum_details(struct summing *summing)
{
	const struct totals_source *source = &summing->source;

	for (size_t part = 0; part < source->part_count; part++)
		if (source->has_part[part])
			add_to_part(summing, part, zeros);
	for (uint32_t i = 0; i < source->profile->detail_count; i++) {
		const struct cg_record detail = cg_profile_detail(source->profile, i);

		if (detail.kind == CG_SELF && source->view[detail.function] != CG_NONE)
			sum_detail(summing, &detail, source->view[detail.function]);
	}
}

static void list_nodes(struct totals *totals)
{
	const struct cg_graph *graph = totals->graph;

	for (uint32_t node = 0; node < graph->node_count; node++) {
		const struct cg_identity identity =
			cg_function_identity(totals->cli->names, graph->nodes[node].function);

		if (cli_keeps(totals->cli, identity))
			totals->rows[totals->row_count++] = (struct totals_row){
				identity, node, 0, graph->self + node * totals->profile->event_count};
	}
}

/* Not zeroed, so that room which stays unused costs no memory. */
static struct totals_row *room_for_rows(struct pool *pool, size_t count)
{
	return pool_own(pool, reallocarray(NULL, count + 1, sizeof(struct totals_row)), free);
}

struct totals *totals_new(struct pool *pool, struct cli *cli, enum grouping by,
                          struct totals_source source)
{
	const struct cg_profile *profile = source.profile;
	const size_t events = profile->event_count;
	struct totals *totals = pool_allocate(pool, 1, sizeof *totals);
	struct summing summing = {totals, source,
	                          pool_table(pool, sizeof(struct key), events * sizeof(cg_cost))};

	*totals = (struct totals){cli, by, profile, by == BY_FUNCTION ? source.graph : NULL};
	totals->rows =
		room_for_rows(pool, totals_details(by) ? profile->detail_count + source.part_count
	                                           : profile->function_count);
	if (!totals->graph && (cli_has_selects(cli) || cli_has_excludes(cli)))
		totals->kept = summing.kept =
			pool_allocate(pool, profile->function_count, events * sizeof(cg_cost));
	if (totals->graph)
		list_nodes(totals);
	else if (totals_details(by))
		sum_details(&summing);
	else
		sum_functions(&summing);
	for (uint32_t i = 0; i < cg_table_count(summing.sums); i++)
		totals->rows[i].self = cg_table_value(summing.sums, i);
	totals->total = pool_allocate(pool, events, sizeof *totals->total);
	for (uint32_t i = 0; i < totals->row_count; i++)
		cg_add_costs(totals->total, totals->rows[i].self, events);
	return totals;
}

void totals_compare(struct pool *pool, struct totals *before, struct totals *after)
{
	struct totals *const sides[] = {after, before};
	struct cg_table *places = pool_table(pool, sizeof(struct key), 0);
	const size_t most = (size_t)before->row_count + after->row_count;
	struct totals_row *const rows[] = {room_for_rows(pool, most), room_for_rows(pool, most)};
	uint32_t count = 0;

	for (size_t side = 0; side < 2; side++) {
		for (uint32_t i = 0; i < sides[side]->row_count; i++) {
			const struct totals_row *row = &sides[side]->rows[i];
			const struct key key = key_of(after->by, row);
			const uint32_t place = cli_need_number(cg_table_add(places, &key));

			if (place == count)
				rows[!side][count++] =
					(struct totals_row){row->identity, CG_NONE, row->number, zeros};
			rows[side][place] = *row;
		}
		sides[side]->rows = rows[side];
	}
	before->row_count = after->row_count = count;
	after->before = before;
}

cg_cost totals_figure(const struct totals *totals, uint32_t row, enum figure figure, size_t event)
{
	const uint32_t node = totals->rows[row].node;

	if (figure == FIGURE_SELF)
		return totals->rows[row].self[event];
	if (figure == FIGURE_NONE || node == CG_NONE)
		return 0;
	return figure == FIGURE_CALLS
	           ? totals->graph->nodes[node].calls
	           : totals->graph->inclusive[node * totals->profile->event_count + event];
}

cg_cost totals_base(const struct totals *totals, size_t event)
{
	cg_cost base = 0;

	if (!totals->kept)
		return cg_share_base(totals->profile, event);
	for (size_t function = 0; function < totals->profile->function_count; function++)
		base += cg_magnitude(totals->kept[function * totals->profile->event_count + event]);
	return base;
}

cg_cost totals_size(const struct totals *totals, size_t event)
{
	cg_cost size = 0;

	for (uint32_t row = 0; row < totals->row_count; row++)
		size += cg_magnitude(totals->rows[row].self[event]);
	return size;
}
