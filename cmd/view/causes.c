/* Finds the causes of a comparison and their sites, and its rows by line. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/files.h"
#include "view/causes_parts.h"

/* With fewer functions to judge by, a change to most of them is no sign of another compiler. */
enum { LEAST_SPREAD = 10 };

static void release_causes(void *causes)
{
	cg_causes_free(causes);
}

static bool is_kept(const struct comparison *comparison, cg_function function)
{
	return function != CG_NONE &&
	       (comparison->request.root ||
	        cli_keeps(comparison->request.cli, cg_function_identity(comparison->names, function)));
}

static void list_causes(const struct inquiry *inquiry, struct causes *causes)
{
	const struct comparison *comparison = inquiry->comparison;
	const struct cg_causes *found =
		pool_own(inquiry->pool,
	             cg_causes_outside(inquiry->graphs[BEFORE], inquiry->graphs[AFTER], inquiry->event,
	                               comparison->root_has_threads ? CG_NONE : comparison->root,
	                               inquiry->in_library),
	             release_causes);

	causes->items = pool_allocate(inquiry->pool, found->count, sizeof(struct cause));
	causes->unexplained =
		comparison->total[AFTER][inquiry->event] - comparison->total[BEFORE][inquiry->event];
	for (const struct cg_cause *change = found->causes; change < found->causes + found->count;
	     change++) {
		if (is_kept(comparison, change->caller) || is_kept(comparison, change->callee)) {
			causes->items[causes->count++].change = change;
			causes->unexplained -= change->explains;
		}
	}
}

/* Calls that mostly stand in for other code show only that it is no longer inlined, or now is. */
static bool stands_out(const struct cg_cause *change, cg_cost all)
{
	return 2 * cg_magnitude(change->explains) >= all &&
	       cg_magnitude(change->offset) < cg_magnitude(change->explains);
}

/* An edit changes a few functions. Another compiler, or other options, change most of them. */
static void judge_spread(const struct inquiry *inquiry, struct causes *causes)
{
	const struct cg_graph *before = inquiry->graphs[BEFORE], *after = inquiry->graphs[AFTER];
	const size_t events = after->profile->event_count;
	cg_cost all = 0;

	for (uint32_t node = 0; node < after->node_count; node++) {
		const struct cg_node *new = &after->nodes[node];
		const uint32_t old = inquiry->node_of[BEFORE][new->function];

		if (old == CG_NONE || inquiry->in_library[new->function] ||
		    before->nodes[old].calls != new->calls)
			continue;
		causes->steady_functions++;
		causes->changed_functions += before->self[old * events + inquiry->event] !=
		                             after->self[node * events + inquiry->event];
	}
	for (size_t i = 0; i < causes->count; i++)
		all += cg_magnitude(causes->items[i].change->explains);
	causes->is_spread = causes->changed_functions >= LEAST_SPREAD &&
	                    2 * causes->changed_functions > causes->steady_functions &&
	                    causes->count > 0 && !stands_out(causes->items->change, all);
}

/* Sites */

static void open_sources(struct inquiry *inquiry)
{
	const struct cli_list includes = inquiry->comparison->request.cli->includes;
	struct cg_error error; /* a missing directory only leaves lines unquoted */

	inquiry->sources = sources_new(inquiry->pool, inquiry->names);
	for (size_t i = 0; i < includes.count; i++)
		sources_include(inquiry->sources, includes.items[i], &error);
	for (size_t i = 0; i < inquiry->alignment->file_count; i++)
		if (inquiry->alignment->files[i].names[AFTER] != CG_NONE)
			source_named(inquiry->sources, inquiry->alignment->files[i].name);
}

static void quote(const struct inquiry *inquiry, struct site *site)
{
	struct source *source = site->removed || site->only_before || site->line == 0
	                            ? NULL
	                            : source_named(inquiry->sources, site->file);

	if (source && source_read(inquiry->sources, source) && site->line <= source->line_count)
		site->text = source_line(source, site->line);
	if (site->text.bytes)
		site->text = cg_text_trim(site->text);
}

/* A report for people shows a few causes of each sign. Aligning the files of the rest is waste. */
static struct cause **causes_to_place(const struct inquiry *inquiry, const struct causes *causes,
                                      size_t *count)
{
	const size_t most = inquiry->comparison->request.sited_causes;
	struct cause **chosen = pool_allocate(inquiry->pool, causes->count, sizeof(struct cause *));
	size_t of_sign[2] = {0};

	for (size_t i = 0; i < causes->count; i++)
		if (of_sign[causes->items[i].change->explains > 0]++ < most || most == 0)
			chosen[(*count)++] = &causes->items[i];
	return chosen;
}

static void align_causes(struct inquiry *inquiry, struct cause *const *causes, size_t count)
{
	struct alignment *alignment = inquiry->alignment;
	bool *wanted = pool_allocate(inquiry->pool, inquiry->function_count, sizeof *wanted);

	for (size_t i = 0; i < count; i++) {
		const cg_function template = template_under(inquiry, causes[i]->change);

		wanted[causes[i]->change->caller] = true;
		if (template != CG_NONE)
			wanted[template] = true;
	}
	align_functions(alignment, wanted);
}

static void align_patched(struct inquiry *inquiry, const struct patch *patch)
{
	struct alignment *alignment = inquiry->alignment;

	inquiry->file_of_patched =
		pool_allocate(inquiry->pool, patch->file_count, sizeof(struct aligned_file *));
	for (struct aligned_file *file = alignment->files;
	     file < alignment->files + alignment->file_count; file++)
		if (file->patched)
			inquiry->file_of_patched[file->patched - patch->files] = align_file(alignment, file);
}

static void place_causes(struct inquiry *inquiry, struct causes *causes)
{
	const bool has_patch = inquiry->comparison->request.patch != NULL;
	size_t count = 0;
	struct cause **chosen = causes_to_place(inquiry, causes, &count);

	align_causes(inquiry, chosen, count);
	if (has_patch) {
		align_patched(inquiry, inquiry->comparison->request.patch);
		find_uses(inquiry);
	}
	list_spots(inquiry);
	for (size_t i = 0; i < count; i++)
		find_sites(inquiry, chosen[i]);
	if (has_patch) {
		find_clues(inquiry);
		causes->blames_no_edit = !blame_edits(inquiry, chosen, count);
	}
	for (size_t i = 0; i < count; i++)
		for (size_t site = 0; site < chosen[i]->site_count; site++)
			quote(inquiry, &chosen[i]->sites[site]);
}

/* Rows by line */

static void add_line(const struct inquiry *inquiry, struct causes *causes,
                     const struct aligned_file *file, const struct aligned_line *line)
{
	const struct comparison *comparison = inquiry->comparison;
	const size_t events = comparison->event_count;
	cg_cost costs[SIDES * CG_MAX_EVENTS];
	bool any = false;

	memset(costs, 0, SIDES * events * sizeof *costs);
	for (const struct line_part *part = line->parts; part < line->parts + line->part_count;
	     part++) {
		if (part->callee != CG_NONE || !is_kept(comparison, part->function))
			continue;
		cg_add_costs(costs, part->costs[BEFORE], events);
		cg_add_costs(costs + events, part->costs[AFTER], events);
		any = true;
	}
	if (!any ||
	    (!comparison->request.all && !memcmp(costs, costs + events, events * sizeof *costs)))
		return;

	const cg_cost *kept = memcpy(pool_allocate(inquiry->pool, SIDES * events, sizeof *costs), costs,
	                             SIDES * events * sizeof *costs);
	causes->lines =
		pool_grow(inquiry->pool, causes->lines, causes->line_count, sizeof *causes->lines);
	causes->lines[causes->line_count] =
		(struct line_change){site_of_line(file, line), kept, kept + events};
	quote(inquiry, &causes->lines[causes->line_count++].site);
}

static int compare_lines(const void *a, const void *b, void *context)
{
	const struct inquiry *inquiry = context;
	const struct line_change *x = a, *y = b;
	const cg_cost first = x->after[inquiry->event] - x->before[inquiry->event];
	const cg_cost second = y->after[inquiry->event] - y->before[inquiry->event];

	if (cg_magnitude(first) != cg_magnitude(second))
		return cg_magnitude(first) > cg_magnitude(second) ? -1 : 1;
	if (x->site.file != y->site.file)
		return cg_name_compare(inquiry->names, x->site.file, y->site.file);
	if (x->site.line != y->site.line)
		return x->site.line < y->site.line ? -1 : 1;
	return (first < second) - (first > second);
}

static void list_lines(struct inquiry *inquiry, struct causes *causes)
{
	for (size_t i = 0; i < inquiry->alignment->file_count; i++) {
		const struct aligned_file *file =
			align_file(inquiry->alignment, &inquiry->alignment->files[i]);

		for (size_t line = 0; line < file->line_count; line++)
			add_line(inquiry, causes, file, &file->lines[line]);
	}
	if (causes->line_count > 1)
		qsort_r(causes->lines, causes->line_count, sizeof *causes->lines, compare_lines, inquiry);
}

static void add_cause_notes(struct comparison *comparison, const struct causes *causes)
{
	if (causes->is_spread)
		pool_append(
			comparison->pool, &comparison->notes,
			pool_format(
				comparison->pool,
				"the change is spread over the program, as with another compiler or with sampling: "
				"of %zu functions whose calls did not change, %zu cost more or less",
				causes->steady_functions, causes->changed_functions));
	if (comparison->request.by_line && !causes->by_line)
		pool_append(comparison->pool, &comparison->notes,
		            "the rows are functions, since one side has no lines");
}

struct causes *causes_find(struct comparison *comparison)
{
	const struct comparison_request *request = &comparison->request;
	const struct side *sides = comparison->sides->side;
	struct causes *causes = pool_allocate(comparison->pool, 1, sizeof *causes);
	struct inquiry inquiry = {
		.comparison = comparison,
		.pool = comparison->pool,
		.names = comparison->names,
		.event = comparison->lead,
		.graphs = {sides[BEFORE].graph, sides[AFTER].graph},
		.alignment = alignment_new(comparison->pool, request->cli, sides[BEFORE].graph,
	                               sides[AFTER].graph, request->patch),
		.function_count = cg_function_count(comparison->names),
	};

	open_sources(&inquiry);
	causes->sources = inquiry.sources;
	index_nodes(&inquiry, BEFORE);
	index_nodes(&inquiry, AFTER);
	causes->by_line = request->by_line && inquiry.alignment->has_lines[BEFORE] &&
	                  inquiry.alignment->has_lines[AFTER];
	if (causes->by_line)
		list_lines(&inquiry, causes);
	if (!request->exact)
		follow_renames(&inquiry);
	for (size_t side = 0; comparison->sides->compact && side < SIDES; side++)
		cg_profile_drop_arcs(sides[side].profile);
	find_libraries(&inquiry);
	list_causes(&inquiry, causes);
	judge_spread(&inquiry, causes);
	if (causes->count > 0 && inquiry.alignment->has_lines[AFTER])
		place_causes(&inquiry, causes);
	add_cause_notes(comparison, causes);
	return causes;
}

static bool holds(struct pool *pool, const char *directory, const char *name)
{
	return access(pool_format(pool, "%s/%s", directory, name), F_OK) == 0;
}

/* From the nearest top of a repository, or of one that has it as a submodule; or NULL. */
static const char *in_repository(struct pool *pool, const char *path)
{
	char *top = pool_format(pool, "%s", path);
	const char *inside = NULL;

	for (char *slash; (slash = strrchr(top, '/'));) {
		*slash = '\0';
		if (holds(pool, top, inside ? ".gitmodules" : ".git"))
			inside = path + strlen(top) + 1;
	}
	return inside;
}

const char *site_path(const struct comparison *comparison, const struct site *site)
{
	struct source *source = source_named(comparison->causes->sources, site->file);
	const bool found = source_find(comparison->causes->sources, source);
	const char *inside = found ? in_repository(comparison->pool, source->path) : NULL;
	const char *patched =
		site->patched ? site->patched->path[site->patched->path[AFTER] != NULL] : NULL;

	if (patched && (!inside || cg_text_ends(cg_text_of(patched), inside)))
		return patched;
	if (inside || (found && source->short_path))
		return inside ? inside : source->short_path;
	return source->tidy ? source->tidy : cg_name_text(comparison->names, site->file).bytes;
}
