/* The lines of a cause, ranked by what the profiles say. */
#include <stdlib.h>
#include <string.h>

#include "view/causes_parts.h"

/* Of a function's own cost. Calls give all of their sites. */
enum { MOST_OWN_SITES = 5 };

struct suspect {
	const struct spot *spot;
	cg_cost weight;
};

cg_cost in_step(cg_cost before, cg_cost from, cg_cost to)
{
	const cg_cost most = (cg_cost)1 << 94; /* so that sums cannot overflow */

	if (from == 0 || from == to)
		return before;
	return cg_magnitude(before) > most / (cg_magnitude(to / from) + 1) ? most
	                                                                   : cg_scale(before, to, from);
}

/* Spots */

static void add_spots(struct inquiry *inquiry, const struct aligned_file *file)
{
	for (const struct aligned_line *line = file->lines; line < file->lines + file->line_count;
	     line++) {
		for (size_t i = 0; line->place != 0 && i < line->part_count; i++) {
			struct body *body = &inquiry->bodies[line->parts[i].function];

			if (body->spots)
				body->spots[body->count] = (struct spot){file, line, &line->parts[i]};
			body->count++;
		}
	}
}

/* The first pass only counts. */
void list_spots(struct inquiry *inquiry)
{
	const struct alignment *alignment = inquiry->alignment;

	inquiry->bodies = pool_allocate(inquiry->pool, inquiry->function_count, sizeof(struct body));
	inquiry->terms = pool_table(inquiry->pool, sizeof(struct cg_arc), sizeof(struct spot *));
	for (size_t i = 0; i < alignment->file_count; i++)
		add_spots(inquiry, &alignment->files[i]);
	for (struct body *body = inquiry->bodies; body < inquiry->bodies + inquiry->function_count;
	     body++)
		if (body->count > 0)
			*body = (struct body){pool_allocate(inquiry->pool, body->count, sizeof(struct spot))};
	for (size_t i = 0; i < alignment->file_count; i++)
		add_spots(inquiry, &alignment->files[i]);
}

static int compare_details(const void *a, const void *b, void *context)
{
	const size_t side = *(const size_t *)context;
	const uint32_t x = (*(struct spot *const *)a)->part->detail[side];
	const uint32_t y = (*(struct spot *const *)b)->part->detail[side];

	return (x > y) - (x < y);
}

/* A profile does not say where code was inlined, but it lists lines in the order of their code. */
static void find_user_lines(struct body *body, size_t side)
{
	struct spot **order = cli_allocate(body->count, sizeof(struct spot *));
	const struct spot *latest = NULL;

	for (size_t i = 0; i < body->count; i++)
		order[i] = &body->spots[i];
	qsort_r(order, body->count, sizeof(struct spot *), compare_details, &side);
	for (size_t i = 0; !latest && i < body->count; i++)
		if (!order[i]->file->in_library)
			latest = order[i];
	for (size_t i = 0; i < body->count && order[i]->part->detail[side] != CG_NONE; i++) {
		if (!order[i]->file->in_library)
			latest = order[i];
		else
			order[i]->user_line = latest;
	}
	free(order);
}

static cg_cost added_calls(const struct spot *spot)
{
	return spot->part->calls[AFTER] - spot->part->calls[BEFORE];
}

static bool is_one_sided(const struct spot *spot)
{
	return (spot->part->detail[BEFORE] == CG_NONE) != (spot->part->detail[AFTER] == CG_NONE);
}

/* A call that only moved to another line is neither new nor gone. */
static void find_rewritten(struct body *body, const struct spot *first)
{
	cg_cost net = 0;

	for (const struct spot *spot = first; spot; spot = spot->next)
		net += added_calls(spot);
	for (const struct spot *spot = first; spot; spot = spot->next)
		if (added_calls(spot) != 0 && is_one_sided(spot) && !spot->file->in_library &&
		    net * 2 / added_calls(spot) >= 1 &&
		    (!body->rewritten ||
		     cg_magnitude(added_calls(spot)) > cg_magnitude(added_calls(body->rewritten))))
			body->rewritten = spot;
}

static void survey(struct inquiry *inquiry, struct body *body)
{
	const uint32_t first_term = cg_table_count(inquiry->terms);
	bool inlines = false;

	for (size_t i = body->count; i-- > 0;) {
		struct spot *spot = &body->spots[i];
		const struct cg_arc arc = {spot->part->function, spot->part->callee};
		const struct spot **first =
			cg_table_value(inquiry->terms, cli_need_number(cg_table_add(inquiry->terms, &arc)));

		spot->next = *first;
		*first = spot;
		inlines |= spot->file->in_library;
	}
	for (uint32_t row = first_term; row < cg_table_count(inquiry->terms); row++)
		find_rewritten(body, *(const struct spot **)cg_table_value(inquiry->terms, row));
	for (size_t side = 0; inlines && side < SIDES; side++)
		find_user_lines(body, side);
	body->is_surveyed = true;
}

/* Sites */

struct site site_of_line(const struct aligned_file *file, const struct aligned_line *line)
{
	const struct edit *edit = line->edit;
	struct site site = {.file = file->name, .line = line->place, .patched = file->patched};

	site.edited = edit != NULL;
	if (edit && line->line[AFTER] != 0) {
		site.text = edit->lines[AFTER][line->line[AFTER] - edit->start[AFTER]];
	} else if (edit) {
		site.removed = true;
		site.text = edit->lines[BEFORE][line->line[BEFORE] - edit->start[BEFORE]];
	} else if (line->line[BEFORE] != 0 &&
	           (line->line[AFTER] == 0 || file->names[AFTER] == CG_NONE)) {
		site.only_before = true;
		site.line = line->line[BEFORE];
	}
	return site;
}

struct site site_of_spot(const struct inquiry *inquiry, const struct spot *spot, cg_function callee,
                         enum site_kind kind)
{
	const struct line_part *parts = spot->line->parts, *end = parts + spot->line->part_count;
	struct site site = site_of_line(spot->file, spot->line);

	if (spot->part->callee == callee) {
		parts = spot->part;
		end = parts + 1;
		memcpy(site.calls, parts->calls, sizeof site.calls);
		site.repeated = parts->flags & CG_REPEATED;
	}
	for (const struct line_part *part = parts; part < end; part++)
		for (size_t side = 0; side < SIDES; side++)
			if (part->function == spot->part->function &&
			    !(part->flags & (CG_REPEATED | CG_WRAPPED)))
				site.cost[side] += part->costs[side][inquiry->event];
	site.kind = kind;
	site.has_figures = true;
	site.has_before = inquiry->alignment->has_lines[BEFORE];
	return site;
}

static bool is_same_line(const struct site *a, const struct site *b)
{
	return a->file == b->file && a->line == b->line && a->only_before == b->only_before;
}

void put_site_first(struct pool *pool, struct cause *cause, struct site site)
{
	struct site *sites = pool_allocate(pool, cause->site_count + 1, sizeof *sites);
	size_t count = 1;

	*sites = site;
	for (size_t i = 0; i < cause->site_count; i++)
		if (!is_same_line(&cause->sites[i], &site))
			sites[count++] = cause->sites[i];
		else if (cause->sites[i].kind == SITE_CHANGE && cause->sites[i].removed == site.removed)
			*sites = cause->sites[i];
	cause->sites = sites;
	cause->site_count = count;
}

/* Ranking */

/* How far the spot moved with the cause, beyond what the calls to its function bring. */
static cg_cost weight_of(const struct inquiry *inquiry, const struct cg_cause *change,
                         const struct spot *spot)
{
	const cg_cost added = change->calls_after - change->calls_before;
	const bool by_calls = change->callee != CG_NONE && (added != 0 || change->flags & CG_REPEATED);
	const cg_cost before = by_calls ? spot->part->calls[BEFORE] : spot_cost(inquiry, spot, BEFORE);
	const cg_cost after = by_calls ? spot->part->calls[AFTER] : spot_cost(inquiry, spot, AFTER);
	const cg_cost moved = after - in_step(before, calls_to(inquiry, change->caller, BEFORE),
	                                      calls_to(inquiry, change->caller, AFTER));

	/* With no old lines, a site that makes just the added number of calls is likely to be new. */
	if (!inquiry->alignment->has_lines[BEFORE])
		return by_calls && after == added ? change->calls_after + 1 : after;
	return (by_calls && change->fallback ? added : change->explains) < 0 ? -moved : moved;
}

static bool is_in_gap(const struct spot *spot)
{
	return spot->line->edit || spot->line->line[BEFORE] == 0 || spot->line->line[AFTER] == 0;
}

/* Lines that replace others weigh no more than they do all together, less the others. */
static void net_replaced(struct suspect *suspects, size_t count)
{
	for (size_t start = 0, end; start < count; start = end) {
		cg_cost net = suspects[start].weight;

		for (end = start + 1;
		     end < count && is_in_gap(suspects[end].spot) && is_in_gap(suspects[start].spot) &&
		     suspects[end].spot->file == suspects[start].spot->file;
		     end++)
			net += suspects[end].weight;

		cg_cost heaviest = 0;
		for (size_t i = start; i < end; i++)
			heaviest = suspects[i].weight > heaviest ? suspects[i].weight : heaviest;
		for (size_t i = start; net < heaviest && i < end; i++)
			if (suspects[i].weight > 0)
				suspects[i].weight = net > 0 ? in_step(suspects[i].weight, heaviest, net) : 0;
	}
}

static int compare_suspects(const void *a, const void *b)
{
	const struct suspect *x = a, *y = b;

	if (x->weight != y->weight)
		return x->weight > y->weight ? -1 : 1;
	return (x->spot > y->spot) - (x->spot < y->spot);
}

static struct suspect *rank_spots(const struct inquiry *inquiry, const struct cg_cause *change,
                                  size_t *count)
{
	const uint32_t row =
		cg_table_find(inquiry->terms, &(struct cg_arc){change->caller, change->callee});
	const struct spot *spot =
		row == CG_NONE ? NULL : *(const struct spot **)cg_table_value(inquiry->terms, row);
	struct suspect *suspects = NULL;

	for (*count = 0; spot; spot = spot->next) {
		suspects = cli_grow(suspects, *count, sizeof *suspects);
		suspects[(*count)++] = (struct suspect){spot, weight_of(inquiry, change, spot)};
	}
	net_replaced(suspects, *count);
	if (*count > 1)
		qsort(suspects, *count, sizeof *suspects, compare_suspects);
	return suspects;
}

/*
 * A line that only runs more often was not itself changed, and one in a library cannot have been.
 * A call that came or went about as often, in the same function, is then the better suspect.
 */
static bool suspects_rewritten(const struct body *body, const struct cause *cause,
                               const struct spot *top)
{
	const cg_cost added = cause->change->calls_after - cause->change->calls_before;

	return body->rewritten && cause->change->callee != CG_NONE && added != 0 &&
	       (top->user_line || !is_one_sided(top)) &&
	       2 * cg_magnitude(added_calls(body->rewritten)) >= cg_magnitude(added);
}

/* A call that only got dearer may run the user's code, such as a comparison inlined into a sort. */
static void suspect_template(const struct inquiry *inquiry, struct cause *cause)
{
	const struct cg_cause *change = cause->change;
	const cg_function function = template_under(inquiry, change);
	const struct spot *top = NULL;
	cg_cost most = 0;

	for (size_t i = 0; function != CG_NONE && i < inquiry->bodies[function].count; i++) {
		const struct spot *spot = &inquiry->bodies[function].spots[i];
		const cg_cost moved = spot_cost(inquiry, spot, AFTER) - spot_cost(inquiry, spot, BEFORE);

		if (!spot->file->in_library && cg_magnitude(moved) > most) {
			most = cg_magnitude(moved);
			top = spot;
		}
	}
	if (top)
		put_site_first(inquiry->pool, cause,
		               site_of_spot(inquiry, top, top->part->callee, SITE_IN_TEMPLATE));
}

void find_sites(struct inquiry *inquiry, struct cause *cause)
{
	const struct cg_cause *change = cause->change;
	struct body *body = &inquiry->bodies[change->caller];
	struct cg_table *listed = cli_need(cg_table_new(sizeof(struct aligned_line *), 0));
	size_t count;

	if (!body->is_surveyed)
		survey(inquiry, body);

	struct suspect *suspects = rank_spots(inquiry, change, &count);
	while (change->callee == CG_NONE && count > 1 &&
	       (count > MOST_OWN_SITES || suspects[count - 1].weight <= 0))
		count--;
	cause->sites = pool_allocate(inquiry->pool, count, sizeof *cause->sites);
	for (size_t i = 0; i < count; i++) {
		const struct spot *spot = suspects[i].spot,
						  *shown = spot->user_line ? spot->user_line : spot;
		struct site site = site_of_spot(inquiry, shown, change->callee, SITE_CHANGE);

		site.kind = shown == spot ? SITE_CHANGE : SITE_INLINES;
		/* A line's own cost says little of its cost for each call, if the calls changed too. */
		site.has_figures = shown == spot && (change->callee != CG_NONE ||
		                                     change->calls_before == change->calls_after);
		if (cli_need_number(cg_table_add(listed, &shown->line)) == cause->site_count)
			cause->sites[cause->site_count++] = site;
	}
	if (count > 0 && inquiry->alignment->has_lines[BEFORE] &&
	    suspects_rewritten(body, cause, suspects->spot))
		put_site_first(
			inquiry->pool, cause,
			site_of_spot(inquiry, body->rewritten, body->rewritten->part->callee, SITE_REWRITTEN));
	if (change->calls_before == change->calls_after && inquiry->alignment->has_lines[BEFORE])
		suspect_template(inquiry, cause);
	cg_table_free(listed);
	free(suspects);
}
