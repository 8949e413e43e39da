/* Chooses the lines, files and instructions to show. */
#include <stdlib.h>

#include "annotate.h"
#include "cli/paths.h"

static enum detail_use use_of(const struct sheet *sheet, const struct cg_record *detail,
                              void *context)
{
	const struct report *report = context;
	const bool *listed = report->sides[sheet == report->code.before ? BEFORE : AFTER].listed;

	if (!keeps_detail(sheet, detail))
		return DETAIL_LEFT_OUT;
	return report->automatic && listed[sheet->graph->node_of[detail->function]] ? DETAIL_WANTED
	                                                                            : DETAIL_SUMMED;
}

/* Files */

bool is_import_without_lines(const struct report *report)
{
	const struct sources *sources = report->code.sources;

	for (uint32_t i = 0; i < source_count(sources); i++)
		if (source_at(sources, i)->status != SOURCE_UNNAMED)
			return false;
	return report->code.after->graph->profile->stacks;
}

static size_t likeness(const struct source *source, const char *tidy, const char *real)
{
	const struct cg_text name = cg_text_of(source->tidy ? source->tidy : "");
	const size_t given = cg_common_ending(name, cg_text_of(tidy));
	const size_t found = real ? cg_common_ending(name, cg_text_of(real)) : 0;

	return given > found ? given : found;
}

/* An operand stands for the sources whose names end most like its path. */
static void hint_sources(const struct report *report, const char *operand)
{
	const struct sources *sources = report->code.sources;
	const char *tidy = path_tidy(report->pool, operand);
	char *real = realpath(operand, NULL);
	size_t best = 0;

	for (uint32_t i = 0; i < source_count(sources); i++) {
		const size_t own = likeness(source_at(sources, i), tidy, real);

		best = own > best ? own : best;
	}
	if (best == 0)
		cli_fail_usage("the profile has no lines of the source file '%s'%s", operand,
		               is_import_without_lines(report)
		                   ? "; to get lines from perf, use " PERF_WITH_LINES
		                   : "");
	for (uint32_t i = 0; i < source_count(sources); i++)
		if (likeness(source_at(sources, i), tidy, real) == best)
			source_at(sources, i)->hint = operand;
	free(real);
}

static void choose_files(struct report *report, struct file_sums all)
{
	report->files.items = cli_allocate(all.count, sizeof *all.items);
	for (const struct file_sum *file = all.items; file < all.items + all.count; file++) {
		if (file->wanted || file->source->hint || (file->patched && report->automatic)) {
			source_read(report->code.sources, file->source);
			report->files.items[report->files.count++] = *file;
		}
	}
}

bool is_listable(const struct file_sum *file)
{
	return file->source->status == SOURCE_FOUND || (file->patched && !file->patched->path[AFTER]);
}

static int compare_strings(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

struct cli_list wanted_includes(const struct report *report)
{
	struct cli_list all = {0}, wanted = {0};
	const char *covering = NULL;

	/* With its final slash, a directory sorts straight before all that lie under it. */
	for (size_t i = 0; i < report->files.count; i++) {
		const struct source *source = report->files.items[i].source;

		if (source->status == SOURCE_OUTSIDE)
			cli_append(&all, cli_need(strndup(source->path,
			                                  cg_directory_of(cg_text_of(source->path)).size)));
	}
	if (all.count > 1)
		qsort(all.items, all.count, sizeof *all.items, compare_strings);
	for (size_t i = 0; i < all.count; i++) {
		const int size = (int)strlen(all.items[i]);

		if (covering && cg_text_starts(cg_text_of(all.items[i]), covering))
			continue;
		covering = all.items[i];
		cli_append(&wanted, cli_format("%.*s", size > 1 ? size - 1 : size, covering));
	}
	return wanted;
}

/* The hottest lines */

static int compare_lines(uint32_t a, uint32_t b, void *context)
{
	const struct line_sum *const *lines = context;
	const struct line_sum *x = lines[a], *y = lines[b];

	return x->line != y->line ? (x->line > y->line) - (x->line < y->line) : (a > b) - (a < b);
}

/* Returns the lines that have a cost or a change, and sums the costs that have no line. */
static const struct line_sum **gather_lines(struct report *report, struct file_sums all)
{
	const struct sheet *sheet = report->code.after;
	const struct line_sum **lines = NULL;

	for (size_t side = 0; side < SIDES; side++)
		report->lineless[side] = cli_allocate(sheet->events, sizeof(cg_cost));
	for (const struct file_sum *file = all.items; file < all.items + all.count; file++) {
		for (const struct line_sum *line = file->lines; line; line = line->next) {
			const bool has_line = line->line > 0 || line->gone;

			for (size_t side = 0; !has_line && side < SIDES; side++)
				if (line->self[side])
					cg_add_costs(report->lineless[side], line->self[side], sheet->events);
			if (has_line && cost_change(line->self[BEFORE], line->self[AFTER], sheet->key) != 0) {
				lines = cli_grow(lines, report->line_count, sizeof(struct line_sum *));
				lines[report->line_count++] = line;
			}
		}
	}
	return lines;
}

static cg_cost heat_of_line(const struct report *report, const struct line_sum *line)
{
	const cg_cost cost =
		cost_change(line->self[BEFORE], line->self[AFTER], report->code.after->key);

	return report->code.before ? cg_magnitude(cost) : cost;
}

/* Sorts only the lines that can be among the hottest: those above a floor that enough reach. */
static void rank_lines(const struct report *report, const struct line_sum **lines,
                       struct cli_ranked *ranked)
{
	cg_cost floor = 0;
	size_t count = 0;

	for (uint32_t i = 0; i < report->line_count; i++) {
		ranked[i] =
			(struct cli_ranked){heat_of_line(report, lines[i]), i, lines[i]->file->source->name};
		floor = ranked[i].cost > floor ? ranked[i].cost : floor;
	}
	for (; count < report->hottest.count; floor /= 4) {
		for (size_t i = count; i < report->line_count; i++) {
			const struct cli_ranked line = ranked[i];

			if (line.cost >= floor || floor == 0) {
				ranked[i] = ranked[count];
				ranked[count++] = line;
			}
		}
	}
	cli_rank(ranked, count, report->cli->names, compare_lines, lines);
}

static void pick_hottest(struct report *report, struct file_sums all)
{
	const struct line_sum **lines = gather_lines(report, all);
	struct cli_ranked *ranked = cli_allocate(report->line_count, sizeof *ranked);
	struct listing *hottest = &report->hottest;

	hottest->count =
		report->top_lines < report->line_count ? report->top_lines : report->line_count;
	hottest->rows = cli_allocate(hottest->count, sizeof *hottest->rows);
	rank_lines(report, lines, ranked);
	for (size_t i = 0; i < hottest->count; i++) {
		source_read(report->code.sources, lines[ranked[i].item]->file->source);
		hottest->rows[i] = row_of_line(lines[ranked[i].item]);
	}
	free(ranked);
	free(lines);
}

/* Instructions */

static void disassemble_listed(struct report *report)
{
	cg_function *functions = cli_allocate(report->listed_count, sizeof *functions);
	struct cg_error error;

	for (size_t i = 0; i < report->listed_count; i++)
		functions[i] = function_id(report, listed_function(report, i));
	report->instructions =
		assembly_of_functions(report->pool, &report->code,
	                          (struct assembly_request){functions, report->listed_count,
	                                                    report->binaries, report->context},
	                          &error);
	if (!report->instructions)
		cli_fail(&error);
	free(functions);
}

void list_code(struct report *report)
{
	const struct file_sums all =
		sum_files(report->pool, &report->code, (struct detail_filter){use_of, report});

	for (size_t i = 0; i < report->sources.count; i++)
		hint_sources(report, report->sources.items[i]);
	report->endings = path_endings_new(report->pool, report->cli->names);
	for (size_t i = 0; i < all.count; i++)
		path_endings_add(report->endings, all.items[i].source->name);
	choose_files(report, all);
	pick_hottest(report, all);
	if (report->assembly)
		disassemble_listed(report);
}
