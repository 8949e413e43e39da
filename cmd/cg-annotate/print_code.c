/* The code in the report for people: sources or assembly, and last what could not be shown. */
#include "annotate.h"
#include "view/wording.h"

enum { MOST_NAMED = 3 };

/* A name takes at most this much of a line, so that its costs fit too. */
static size_t title_width(const struct out *out)
{
	return out->width ? out->width / 2 : SIZE_MAX;
}

static size_t detail_width(const struct out *out)
{
	return out->width ? out->width * 3 / 4 : SIZE_MAX;
}

static void print_title(const struct report *report, const char *title, const cg_cost *before,
                        const cg_cost *after)
{
	out_char(report->out, '\n');
	print_labelled(report->out, pool_format(report->pool, "-- %s:", title),
	               format_costs(report, before, after));
}

static void warn_if(struct out *out, bool condition, const char *warning)
{
	if (!condition)
		return;
	out_style(out, STYLE_YELLOW);
	out_format(out, "   warning: %s", warning);
	out_style(out, STYLE_PLAIN);
	out_char(out, '\n');
}

/* A fresh checkout makes every source newer, so this is said once. */
void warn_of_newer(const struct report *report)
{
	const char *names = "";
	size_t count = 0;

	for (uint32_t i = 0; i < source_count(report->code.sources); i++) {
		const struct source *source = source_at(report->code.sources, i);

		if (source->status == SOURCE_FOUND && source->text.bytes && source->newer &&
		    ++count <= MOST_NAMED)
			names = cli_format("%s%s%s", names, count > 1 ? ", " : "",
			                   printable(cg_base_name(cg_text_of(source->path))));
	}
	if (count > 0)
		print_labelled(report->out, "Warning",
		               cli_format("%s %s newer than the profile, so lines may have moved",
		                          count > MOST_NAMED ? cli_format("%zu sources", count) : names,
		                          count == 1 ? "is" : "are"));
}

void print_assembly(const struct report *report)
{
	const struct cg_names *names = report->cli->names;
	struct out *out = report->out;

	for (size_t i = 0; i < report->listed_count; i++) {
		const struct function *function = listed_function(report, i);
		const struct cg_identity identity =
			cg_function_identity(names, function_id(report, function));

		print_title(report,
		            fit_name(report->pool, cg_name_text(names, identity.name), title_width(out)),
		            NULL, self_of(report->code.after, function->nodes[AFTER]));
		if (report->instructions[i].count == 0) {
			out_string(out, "   no instruction of it was counted in a known file\n");
			continue;
		}
		out_format(out, "   in %s\n",
		           fit_path(report->pool, cg_name_text(names, identity.object), detail_width(out)));
		print_rows(report, report->instructions[i]);
	}
}

static void print_source(const struct report *report, const struct file_sum *file)
{
	const struct source *source = file->source;
	const struct cg_text name = cg_name_text(report->cli->names, source->name);
	const bool found = source->status == SOURCE_FOUND;
	const struct cg_text path = found ? cg_text_of(source->short_path) : name;
	struct pool *pool = pool_new();
	const struct listing listing = listing_of_file(pool, &report->code, file, report->context);
	struct out *out = report->out;

	print_title(report, fit_path(pool, path, title_width(out)), file->self[BEFORE],
	            file->self[AFTER]);
	if (cg_text_compare(name, path) != 0 && !cg_text_is(name, source->path))
		out_format(out, "   recorded as %s\n", fit_path(pool, name, detail_width(out)));
	warn_if(out, file->last_line > source->line_count,
	        "the profile has lines past the end of this file");
	warn_if(out, source->shared, "another of the profile's files leads here too");
	if (listing.count > 1)
		print_rows(report, listing);
	pool_free(pool);
}

/* What could not be shown */

/* Whether a file is not worth a row: it is missing, cheap in every event, and not asked for. */
static bool is_minor(const struct sheet *sheet, const struct file_sum *file)
{
	const struct cli_share least = {5, 1000};

	for (size_t event = 0; event < sheet->events; event++) {
		const cg_cost size =
			cg_magnitude(cost_change(file->self[BEFORE], file->self[AFTER], event));

		if (size != 0 && cli_compare_share(size, least, sheet->graph->share_bases[event]) >= 0)
			return false;
	}
	return file->source->status == SOURCE_MISSING && !file->source->hint && !is_listable(file);
}

static void add_file(const struct sheet *sheet, cg_cost *sum, const struct file_sum *file)
{
	for (size_t event = 0; event < sheet->events; event++)
		sum[event] += cost_change(file->self[BEFORE], file->self[AFTER], event);
}

static void add_excuse(const struct report *report, struct table *table, const cg_cost *costs,
                       const char *excuse, struct cg_text file)
{
	if (!report->code.before)
		sheet_costs(report->code.after, table, costs, 0);
	for (size_t event = 0; report->code.before && event < report->code.after->events; event++)
		table_change(table, costs[event]);
	table_string(table, excuse);
	table_text(table, file);
}

static void add_unshown(const struct report *report, struct table *table)
{
	const struct sheet *sheet = report->code.after;
	const struct file_sum *files = report->files.items, *end = files + report->files.count;
	cg_cost rest[CG_MAX_EVENTS] = {0};
	size_t minor = 0;

	for (const struct file_sum *file = files; file < end; file++)
		minor += is_minor(sheet, file);
	for (const struct file_sum *file = files; file < end; file++) {
		cg_cost own[CG_MAX_EVENTS] = {0};

		add_file(sheet, minor > 1 && is_minor(sheet, file) ? rest : own, file);
		if (!is_listable(file) && !(minor > 1 && is_minor(sheet, file)))
			add_excuse(report, table, own,
			           is_import_without_lines(report) ? "no lines" : source_excuse(file->source),
			           cg_name_text(report->cli->names, file->source->name));
	}
	if (minor > 1)
		add_excuse(report, table, rest, "missing",
		           cg_text_of(cli_format("(%zu files, each under 0.5%%)", minor)));
}

static void print_unshown(const struct report *report)
{
	struct sheet sheet = *report->code.after;
	struct table *table = table_new(report->out, report->cli->names, true);

	out_style(report->out, STYLE_BOLD);
	out_string(report->out, "\n-- Not annotated");
	out_style(report->out, STYLE_PLAIN);
	out_char(report->out, '\n');
	sheet.percents &= !report->code.before;
	sheet_cost_columns(&sheet, table);
	table_column(table, "why", TABLE_WORD);
	table_column(table, "file", TABLE_MAIN_PATH);
	add_unshown(report, table);
	table_finish(table);
}

static char *shell_word(const char *text)
{
	static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
								"0123456789/._+-@:,";
	const bool quoted = text[strspn(text, plain)] != '\0';
	char *word = cli_allocate(4 * strlen(text) + 3, 1), *end = stpcpy(word, quoted ? "'" : "");

	for (; *text; text++)
		end = *text == '\'' ? stpcpy(end, "'\\''") : mempcpy(end, text, 1);
	stpcpy(end, quoted ? "'" : "");
	return word;
}

static void print_advice(const struct report *report)
{
	struct out *out = report->out;
	const struct cli_list includes = wanted_includes(report);
	bool missing = false;

	for (size_t i = 0; i < report->files.count; i++)
		missing |= report->files.items[i].source->status == SOURCE_MISSING;
	if (is_import_without_lines(report))
		out_string(out, "This profile was imported without lines. To get them from perf, use:\n"
		                "  " PERF_WITH_LINES "\n");
	else if (missing)
		out_string(out, "Missing files are looked for under each directory given with -I.\n");
	if (includes.count == 0)
		return;
	out_string(out, "To show those outside the current directory, add:\n ");
	for (size_t i = 0; i < includes.count; i++) {
		out_string(out, " -I ");
		out_name(out, cg_text_of(shell_word(includes.items[i])));
	}
	out_char(out, '\n');
}

void print_sources(const struct report *report)
{
	const struct file_sums *files = &report->files;
	cg_cost annotated[CG_MAX_EVENTS] = {0};
	size_t count = 0;

	for (const struct file_sum *file = files->items; file < files->items + files->count; file++) {
		if (is_listable(file)) {
			print_source(report, file);
			add_file(report->code.after, annotated, file);
			count++;
		}
	}
	if (count < files->count)
		print_unshown(report);
	out_char(report->out, '\n');
	print_labelled(report->out, "Annotated",
	               cli_format("%s in %zu of %zu file%s", format_costs(report, NULL, annotated),
	                          count, files->count, plural(files->count)));
	print_advice(report);
}
