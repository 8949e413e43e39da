/* cg-totals: costs summed by function, file, object, line, address, part, thread, process or input.
 */
#include "totals.h"

/* About what a column of numbers takes, and what a name needs beside them. */
enum { NUMBER_WIDTH = 11, NAME_WIDTH = 24, LEAST_ROWS = 5 };

static const char *const groupings[] = {"function", "file",   "object",  "line",  "instr",
                                        "part",     "thread", "process", "input", NULL};

/* The options that order and cut the rows, as given and as read. */
struct cuts {
	const char *sort, *top, *threshold, *floor;
	const char *event;
	size_t top_count;
	struct cli_share threshold_share, floor_share;
};

/* --sort is KEY, EVENT or KEY:EVENT. */
static enum figure read_sort(struct cuts *cuts)
{
	static const char *const keys[] = {"self", "inclusive", "calls", "name"};

	cuts->event = cuts->sort;
	for (enum figure key = FIGURE_SELF; cuts->sort && key <= FIGURE_NONE; key++) {
		struct cg_text rest = cg_text_of(cuts->sort);

		if (cg_text_is(cg_take_until(&rest, ':'), keys[key])) {
			cuts->event = strchr(cuts->sort, ':') ? rest.bytes : NULL;
			return key;
		}
	}
	return FIGURE_SELF;
}

static void read_cuts(struct report *report, struct cuts *cuts)
{
	cuts->top_count = cli_top(cuts->top, SIZE_MAX);
	report->sort = (struct totals_sort){read_sort(cuts), .top = &cuts->top_count};
	if (cuts->floor) {
		cuts->floor_share = cli_percent("--floor", cuts->floor);
		report->sort.floor = &cuts->floor_share;
	}
	if (cuts->threshold) {
		cuts->threshold_share = cli_threshold("--threshold", cuts->threshold);
		report->sort.threshold = &cuts->threshold_share;
	}
	report->inclusive |=
		report->sort.figure == FIGURE_INCLUSIVE || report->sort.figure == FIGURE_CALLS;
}

static size_t sort_event(const struct report *report, const char *name)
{
	const uint32_t event = name ? cg_find_event(report->totals->profile, cg_text_of(name)) : 0;

	if (event >= report->event_count)
		cli_fail_usage("--sort takes self, inclusive, calls, name, or an event that --event chose; "
		               "'%s' is none of these",
		               name);
	return event;
}

/* A table that is too wide is printed in several panels, which share the screen. */
static size_t rows_on_screen(const struct report *report)
{
	const struct out *out = report->out;
	const size_t columns = report->event_count * (report->inclusive ? 2 : 1);

	if (out->height == 0 || out->width <= NAME_WIDTH)
		return out_screenful(out);

	const size_t rows =
		out_screenful(out) / (1 + columns * NUMBER_WIDTH / (out->width - NAME_WIDTH));
	return rows > LEAST_ROWS ? rows : LEAST_ROWS;
}

static void show_totals(struct report *report, struct cuts *cuts, bool sum)
{
	load_totals(report);
	report->sort.event = sort_event(report, cuts->event);
	if (!cuts->top && !cuts->threshold && !cuts->floor)
		cuts->top_count = rows_on_screen(report);
	if (!sum)
		report->order = totals_order(report->pool, report->totals, report->sort);
	if (report->cli->json)
		print_json(report);
	else if (sum)
		print_sum(report);
	else
		print_table(report);
}

int main(int argc, char **argv)
{
	struct cli cli;
	struct report report = {.cli = &cli};
	struct cuts cuts = {0};
	const char *by = "function";
	bool sum = false;
	const struct cli_option options[] = {
		{"by", 'b', "KEY", "function, file, object, line, instr, part, thread, process or input",
	     .value = &by},
		{"inclusive", 'i', NULL, "add inclusive costs and call counts", .flag = &report.inclusive},
		{"rate", 0, "A/B", "add one event as a percentage of another", .list = &report.rate_texts},
		{"sum", 's', NULL, "print only the total", .flag = &sum},
		{"sort", 0, "KEY", "self, inclusive, calls, name, or an event", .value = &cuts.sort},
		{"top", 'n', "N", "show the first N rows; or all", .value = &cuts.top},
		{"threshold", 't', "PERCENT", "stop once the rows cover this much of the total",
	     .value = &cuts.threshold},
		{"floor", 0, "PERCENT", "leave out rows under this share of the total",
	     .value = &cuts.floor},
		{0},
	};
	const struct cli_tool tool = {
		"cg-totals",
		"[FILE...]",
		"Sum a Callgrind profile's costs by function, largest first.",
		"  cg-totals callgrind.out.1234\n"
		"  cg-totals --inclusive --fold --top 20 callgrind.out.1234\n"
		"  cg-totals --by line --function main callgrind.out.1234\n"
		"  cg-totals --by input before.out after.out\n"
		"  test \"$(cg-totals --sum callgrind.out.1234)\" -lt 2000000\n",
		CLI_LAYOUT | CLI_JSON | CLI_HEX | CLI_PROFILE,
		options,
	};

	cli_parse(&cli, &tool, argc, argv);
	report.by = cli_choice("--by", by, groupings);
	report.pool = pool_new();
	report.out = out_open(&cli);
	read_cuts(&report, &cuts);
	if (report.inclusive && report.by != BY_FUNCTION && report.by != BY_INPUT)
		cli_fail_usage("only functions have inclusive costs, so --by %s cannot show them", by);
	if (report.by == BY_INPUT && (sum || cuts.sort || cuts.threshold || cuts.floor))
		cli_fail_usage("--by input keeps the operands in order, and takes no --sum, --sort, "
		               "--threshold or --floor");
	if (report.by == BY_INPUT)
		print_history(&report);
	else
		show_totals(&report, &cuts, sum);
	out_close(report.out);
	return STATUS_OK;
}
