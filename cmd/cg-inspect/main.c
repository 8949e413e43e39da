/* cg-inspect: every record of a profile, as it is read. */
#include <stdlib.h>

#include "inspect.h"

enum form { TEXT, JSON, JSON_LINES };

struct inspection {
	struct cli *cli;
	enum form form;
	bool summary;
	uint32_t kinds;
	struct out *out;
	struct table *table;
	struct json json;
	struct json parts; /* held back until the records are out */
	uint64_t counts[CG_KINDS];
	bool has_parts;
};

static uint32_t kinds_in(struct cli_list lists)
{
	static const char *const kinds[] = {"self", "call", "jump", "branch", NULL};
	uint32_t mask = 0;

	for (size_t i = 0; i < lists.count; i++) {
		char *rest = cli_format("%s", lists.items[i]);

		for (const char *kind; (kind = strsep(&rest, ","));)
			mask |= CG_BIT(cli_choice("--kind", kind, kinds));
	}
	return mask ? mask : CG_BIT(CG_KINDS) - 1;
}

/* A JSON document is left open. Lines would look whole, and so get a last one that says not. */
static void mark_incomplete(void *context)
{
	const struct inspection *inspection = context;

	if (!inspection->out->started || inspection->form == JSON)
		return;
	out_string(inspection->out,
	           inspection->form == TEXT
	               ? "# incomplete: see standard error\n"
	               : "{\"error\":{\"message\":\"incomplete: see standard error\"}}\n");
	out_flush(inspection->out);
}

static void begin(struct inspection *inspection)
{
	const struct cg_names *names = inspection->cli->names;

	inspection->json = (struct json){inspection->out, names, false};
	if (inspection->form == JSON) {
		inspection->json = json_begin(inspection->out, names, "cg-inspect");
		inspection->parts = (struct json){out_new(-1, "a temporary file"), names, false};
		if (!inspection->summary)
			json_open(&inspection->json, "records", '[');
	} else if (inspection->form == TEXT && !inspection->summary) {
		inspection->table = start_record_table(inspection->out, names);
	}
	cli_on_failure(mark_incomplete, inspection);
}

static void open_item(const struct inspection *inspection, struct json *json)
{
	if (inspection->form == JSON)
		json_open_row(json);
	else
		json_open(json, NULL, '{');
}

static void close_item(const struct inspection *inspection, struct json *json)
{
	json_close(json, '}');
	if (inspection->form == JSON_LINES) {
		out_char(json->out, '\n');
		json->follows = false;
	}
}

static void show_record(struct inspection *inspection, const struct stream *stream)
{
	if (inspection->form == TEXT) {
		put_record(inspection->table, inspection->cli, stream->part, stream->record,
		           inspection->out->width);
		return;
	}
	open_item(inspection, &inspection->json);
	json_record(&inspection->json, stream->part, stream->record);
	close_item(inspection, &inspection->json);
}

static void show_part(struct inspection *inspection, const struct cg_part *part)
{
	struct json *json = inspection->form == JSON ? &inspection->parts : &inspection->json;

	if (inspection->form == TEXT) {
		out_string(inspection->out, inspection->has_parts ? "\n" : "");
		print_part(inspection->out, inspection->cli->names, part, inspection->counts);
	} else {
		open_item(inspection, json);
		json_part(json, part, inspection->counts);
		close_item(inspection, json);
	}
	inspection->has_parts = true;
}

static void end(struct inspection *inspection)
{
	if (inspection->table)
		table_finish(inspection->table);
	if (inspection->form == JSON) {
		if (!inspection->summary)
			json_close(&inspection->json, ']');
		json_open(&inspection->json, "parts", '[');
		out_append(inspection->out, inspection->parts.out);
		json_close(&inspection->json, ']');
		json_end(&inspection->json);
	}
	cli_on_failure(NULL, NULL);
	out_close(inspection->out);
}

static void inspect(struct inspection *inspection, struct stream *stream)
{
	begin(inspection);
	for (enum cg_item item; (item = stream_next(stream)) != CG_END;) {
		if (item == CG_RECORD) {
			inspection->counts[stream->record->kind]++;
			if (!inspection->summary && inspection->kinds & CG_BIT(stream->record->kind))
				show_record(inspection, stream);
		} else if (item == CG_PART_BEGIN) {
			memset(inspection->counts, 0, sizeof inspection->counts);
		} else if (inspection->summary || inspection->form == JSON) {
			show_part(inspection, stream->part);
		}
	}
	end(inspection);
}

static void check(struct stream *stream)
{
	cg_reader_want(stream->reader, stream->alters ? CG_BIT(CG_KINDS) - 1 : 0, true);
	while (stream_next(stream) != CG_END)
		continue;
}

int main(int argc, char **argv)
{
	struct cli cli;
	struct inspection inspection = {.cli = &cli};
	struct cli_list kinds = {0};
	bool lines = false, only_check = false;
	const struct cli_option options[] = {
		{"kind", 'k', "LIST", "show only these of self, call, jump and branch", .list = &kinds},
		{"summary", 's', NULL, "describe the parts, and show no records",
	     .flag = &inspection.summary},
		{"check", 'c', NULL, "print nothing; exit with 0 if the input is sound",
	     .flag = &only_check},
		{"jsonl", 'l', NULL, "write one JSON object a line", .flag = &lines},
		{0},
	};
	const struct cli_tool tool = {
		"cg-inspect",
		"[FILE...]",
		"Show every record of a Callgrind profile, in file order.",
		"  cg-inspect --summary callgrind.out.1234\n"
		"  cg-inspect --kind call --function main callgrind.out.1234\n"
		"  cg-inspect --jsonl callgrind.out.1234 | jq -r .source_file | sort -u\n",
		CLI_LAYOUT | CLI_JSON | CLI_HEX | CLI_PROFILE,
		options,
	};

	cli_parse(&cli, &tool, argc, argv);
	cli.json |= lines;
	cli_start_diagnostics(tool.name, cli.json);
	inspection.form = lines ? JSON_LINES : cli.json ? JSON : TEXT;
	inspection.kinds = kinds_in(kinds);
	inspection.out = out_open(&cli);

	struct stream *stream = stream_open(&cli);
	if (only_check)
		check(stream);
	else
		inspect(&inspection, stream);
	cg_reader_free(stream->reader);
	return STATUS_OK;
}
