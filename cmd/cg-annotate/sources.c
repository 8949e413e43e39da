/* Sums costs by source file, chooses the files to annotate, and gathers their lines. */
#include <stdlib.h>

#include "annotate.h"

struct place {
	uint64_t source, line;
};

static struct source *source_of(const struct report *report, const struct cg_record *detail)
{
	return &report->sources[report->source_of[detail->source_file] - 1];
}

/* Names that differ only in . and .. components are one source. */
static void add_source(struct report *report, struct cg_table *numbers, cg_name recorded)
{
	struct cli *cli = report->sheet.cli;
	const cg_name shown = cli_shown_name(cli, CLI_FILE, recorded);
	const struct cg_text spelling = cg_name_text(cli->names, shown);
	const bool unnamed = spelling.size == 0 || cg_text_is(spelling, "???");
	const bool is_path = !unnamed && strlen(spelling.bytes) == spelling.size;
	char *tidy = tidy_path(spelling.bytes);
	const cg_name key =
		is_path ? cli_need_number(cg_name_add(cli->names, cg_text_of(tidy))) : shown;
	const uint32_t number = cli_need_number(cg_table_add(numbers, &key));

	free(tidy);
	report->source_of[recorded] = number + 1;
	if (number < report->source_count)
		return;
	report->sources = cli_grow(report->sources, number, sizeof *report->sources);
	report->sources[report->source_count++] = (struct source){
		shown,
		is_path ? cg_name_text(cli->names, key).bytes : NULL,
		.self = cli_allocate(report->sheet.graph->profile->event_count, sizeof(cg_cost)),
		.status = unnamed ? SOURCE_UNNAMED : SOURCE_MISSING,
	};
}

static void sum_sources(struct report *report)
{
	const struct cg_graph *graph = report->sheet.graph;
	const struct cg_profile *profile = graph->profile;
	struct cg_table *numbers = cli_need(cg_table_new(sizeof(cg_name), sizeof(bool)));

	report->source_of = cli_allocate(cg_name_count(profile->names), sizeof *report->source_of);
	for (uint32_t i = 0; i < profile->detail_count; i++) {
		const struct cg_record detail = cg_profile_detail(profile, i);

		if (report->source_of[detail.source_file] == 0)
			add_source(report, numbers, detail.source_file);
		if (!keeps_detail(report, &detail))
			continue;

		struct source *source = source_of(report, &detail);
		source->chosen |= report->automatic && report->shown[graph->node_of[detail.function]];
		if (detail.kind == CG_SELF)
			cg_add_costs(source->self, detail.values, profile->event_count);
	}
	cg_table_free(numbers);
}

/* An operand names the sources whose names end most like its path. */
static void choose_named(struct report *report, const char *operand)
{
	char *real = realpath(operand, NULL), *tidy = tidy_path(operand);
	size_t *endings = cli_allocate(report->source_count, sizeof *endings), best = 0;

	for (size_t i = 0; i < report->source_count; i++) {
		const char *name = report->sources[i].tidy ? report->sources[i].tidy : "";
		const size_t given = common_ending(name, tidy),
					 found = real ? common_ending(name, real) : 0;

		endings[i] = given > found ? given : found;
		best = endings[i] > best ? endings[i] : best;
	}
	if (best == 0)
		cli_fail_usage("the profile has no lines of the source file '%s'", operand);
	for (size_t i = 0; i < report->source_count; i++) {
		if (endings[i] == best) {
			report->sources[i].chosen = true;
			report->sources[i].operand = operand;
		}
	}
	free(endings);
	free(real);
	free(tidy);
}

static int no_tie(uint32_t a, uint32_t b, void *context)
{
	(void)context;
	return (a > b) - (a < b);
}

static void rank_chosen(struct report *report)
{
	report->chosen = cli_allocate(report->source_count, sizeof *report->chosen);
	for (uint32_t i = 0; i < report->source_count; i++) {
		const struct source *source = &report->sources[i];

		if (source->chosen)
			report->chosen[report->chosen_count++] =
				(struct cli_ranked){source->self[report->sheet.key], i, source->name};
	}
	cli_rank(report->chosen, report->chosen_count, report->sheet.cli->names, no_tie, NULL);
}

/* Lines */

/* Text shows the lines of sources that were found. JSON gives those of the others too. */
static bool wants_lines(const struct report *report, const struct cg_record *detail)
{
	const struct source *source = source_of(report, detail);

	return source->chosen &&
	       (source->status == SOURCE_FOUND ||
	        (report->sheet.cli->json && source->status != SOURCE_UNNAMED)) &&
	       keeps_detail(report, detail);
}

static bool is_listed(const struct call *call, void *context)
{
	const struct report *report = context;
	const struct cg_record detail = cg_profile_detail(report->sheet.graph->profile, call->detail);

	return wants_lines(report, &detail);
}

/* `places` holds each line's index in its source, plus one. */
static struct line *line_of(const struct report *report, struct cg_table *places,
                            const struct cg_record *detail)
{
	struct source *source = source_of(report, detail);
	const struct place place = {(uint64_t)(source - report->sources), detail->position[CG_LINE]};
	size_t *successor = cg_table_value(places, cli_need_number(cg_table_add(places, &place)));

	if (*successor == 0) {
		source->lines = cli_grow(source->lines, source->line_count, sizeof *source->lines);
		source->lines[source->line_count] = (struct line){place.line};
		*successor = ++source->line_count;
	}
	return &source->lines[*successor - 1];
}

static int compare_lines(const void *a, const void *b)
{
	const struct line *x = a, *y = b;

	return (x->number > y->number) - (x->number < y->number);
}

static void add_calls(struct report *report, struct cg_table *places)
{
	const struct calls calls =
		calls_of_details(&report->sheet, CALLS_BY_LINE, (struct call_filter){is_listed, report});

	for (uint32_t i = 0; i < calls.count; i++) {
		const struct cg_record detail =
			cg_profile_detail(report->sheet.graph->profile, calls.items[i].detail);
		struct line *line = line_of(report, places, &detail);

		line->calls = cli_grow(line->calls, line->call_count, sizeof *line->calls);
		line->calls[line->call_count++] = calls.items[i];
	}
}

static void gather_lines(struct report *report)
{
	const struct cg_profile *profile = report->sheet.graph->profile;
	struct cg_table *places = cli_need(cg_table_new(sizeof(struct place), sizeof(size_t)));

	for (uint32_t i = 0; i < profile->detail_count; i++) {
		const struct cg_record detail = cg_profile_detail(profile, i);

		if (detail.kind != CG_SELF || !wants_lines(report, &detail))
			continue;

		struct line *line = line_of(report, places, &detail);
		if (!line->self)
			line->self = cli_allocate(profile->event_count, sizeof *line->self);
		cg_add_costs(line->self, detail.values, profile->event_count);
	}
	add_calls(report, places);
	cg_table_free(places);
	for (size_t i = 0; i < report->source_count; i++)
		if (report->sources[i].line_count > 1)
			qsort(report->sources[i].lines, report->sources[i].line_count, sizeof(struct line),
			      compare_lines);
}

void list_sources(struct report *report)
{
	bool any_lines = report->sheet.cli->json;

	sum_sources(report);
	for (size_t i = 0; i < report->operands.count; i++)
		choose_named(report, report->operands.items[i]);
	rank_chosen(report);
	locate_sources(report);
	for (size_t i = 0; i < report->chosen_count; i++)
		any_lines |= chosen_source(report, i)->status == SOURCE_FOUND;
	if (any_lines)
		gather_lines(report);
}
