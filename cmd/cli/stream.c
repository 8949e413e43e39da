#include "cli/stream.h"
#include "cli/input.h"

#include <string.h>

struct stream *stream_open(struct cli *cli)
{
	struct stream *stream = cli_allocate(1, sizeof *stream);

	stream->cli = cli;
	stream->reader = cli_open(cli, cli->operands);
	if (cli->events && strcmp(cli->events, "all") != 0)
		stream->events = cli_need(cg_events_new(cli->names, cli->events));
	stream->alters_totals = stream->events || cli_has_selects(cli) || cli_has_excludes(cli);
	stream->alters = stream->alters_totals || cli_renames(cli);
	stream->part = stream->alters ? &stream->shown_part : cg_reader_part(stream->reader);
	stream->record = stream->alters ? &stream->shown_record : cg_reader_record(stream->reader);
	return stream;
}

static void show_part(struct stream *stream, enum cg_item item)
{
	const struct cg_part *part = cg_reader_part(stream->reader);
	struct cg_error error;

	stream->shown_part = *part;
	stream->shown_part.total = stream->total;
	if (item == CG_PART_BEGIN) {
		stream->marks = part->stacks ? CG_NO_MARKS : cg_marks_of(part->creator);
		memset(stream->total, 0, sizeof stream->total);
		if (stream->events && !cg_events_bind(stream->events, part, &error))
			cli_fail(&error);
	}
	if (stream->events && part->event_count > 0) {
		stream->shown_part.event_count = cg_events_count(stream->events);
		stream->shown_part.events = cg_events_names(stream->events);
	}
}

/* False if the record is left out. */
static bool show_record(struct stream *stream)
{
	struct cg_record *record = &stream->shown_record;
	struct cli *cli = stream->cli;
	struct cg_error error;

	*record = *cg_reader_record(stream->reader);
	record->function = cli_shown_function(cli, record->function, stream->marks);
	if (!cli_keeps(cli, cli_unstacked(cli, record->function, stream->part->stacks)))
		return false;
	record->source_file = cli_shown_name(cli, CLI_FILE, record->source_file);
	if (record->kind != CG_SELF)
		record->target = cli_shown_function(cli, record->target, stream->marks);
	if (stream->events) {
		if (!cg_events_apply(stream->events, record->values, stream->values, &error))
			cli_fail(&error);
		record->values = stream->values;
	}
	if (record->kind == CG_SELF)
		cg_add_costs(stream->total, record->values, stream->part->event_count);
	return true;
}

enum cg_item stream_next(struct stream *stream)
{
	enum cg_item item;

	do
		item = cli_next(stream->reader);
	while (stream->alters && item == CG_RECORD && !show_record(stream));
	if (item == CG_END)
		cli_check_patterns(stream->cli);
	else if (stream->alters && item != CG_RECORD)
		show_part(stream, item);
	return item;
}
