/* cg-totals: costs summed by function, file, object, line, address, part or thread. */
#include "totals.h"

static const char *const groupings[] = {"function", "file", "object", "line",
                                        "instr",    "part", "thread", NULL};

int main(int argc, char **argv)
{
	struct cli cli;
	struct totals totals = {.cli = &cli};
	struct cuts cuts = {0};
	const char *by = "function";
	bool sum = false;
	const struct cli_option options[] = {
		{"by", 'b', "KEY", "function, file, object, line, instr, part or thread", .value = &by},
		{"inclusive", 'i', NULL, "add inclusive costs and call counts", .flag = &totals.inclusive},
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
		"  test \"$(cg-totals --sum callgrind.out.1234)\" -lt 2000000\n",
		CLI_LAYOUT | CLI_JSON | CLI_HEX | CLI_PROFILE,
		options,
	};

	cli_parse(&cli, &tool, argc, argv);
	totals.by = (enum grouping)cli_choice("--by", by, groupings);
	totals.inclusive |= sorts_by_graph(&cuts);
	if (totals.inclusive && totals.by != BY_FUNCTION)
		cli_fail_usage("only functions have inclusive costs, so --by %s cannot show them", by);
	read_rows(&totals);
	if (!sum)
		order_rows(&totals, &cuts);

	struct out *out = out_open(&cli);
	if (cli.json) {
		print_json(&totals, out);
	} else if (sum) {
		print_sum(&totals, out);
	} else {
		if (!cuts.top && !cuts.threshold && !cuts.floor && totals.shown_count > out_screenful(out))
			totals.shown_count = out_screenful(out);
		print_table(&totals, out);
	}
	out_close(out);
	return STATUS_OK;
}
