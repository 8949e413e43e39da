/* What is known of a part once it has been read. */
#include "inspect.h"

enum { LABEL_WIDTH = 11 };

static bool declares_total(struct cg_text key)
{
	return cg_text_is(key, "summary") || cg_text_is(key, "totals") || cg_text_is(key, "total");
}

void json_part(struct json *json, const struct cg_part *part, const uint64_t *counts)
{
	json_number(json, "part", part->index);
	json_string(json, "input", part->input);
	json_text(json, "producer", part->creator);
	json_text(json, "command", part->command);
	json_names(json, "events", part->events, part->event_count);
	json_open(json, "positions", '[');
	for (enum cg_position position = CG_INSTR; position < CG_POSITIONS; position++)
		if (part->positions & CG_BIT(position))
			json_string(json, NULL, cg_position_name(position));
	json_close(json, ']');
	json_open(json, "headers", '[');
	for (size_t i = 0; i < part->header_count; i++) {
		json_open(json, NULL, '{');
		json_text(json, "key", part->headers[i].key);
		json_text(json, "value", part->headers[i].value);
		json_number(json, "line", part->headers[i].line);
		json_close(json, '}');
	}
	json_close(json, ']');
	json_costs(json, "total", part->events, part->event_count, part->total);
	json_open(json, "counts", '{');
	for (enum cg_kind kind = CG_SELF; kind < CG_KINDS; kind++)
		json_number(json, cg_kind_name(kind), counts[kind]);
	json_close(json, '}');
}

static void print_label(struct out *out, const char *label)
{
	out_style(out, STYLE_BOLD);
	out_string(out, label);
	out_style(out, STYLE_PLAIN);
	out_repeat(out, out->aligned ? ' ' : '\t', out->aligned ? LABEL_WIDTH - strlen(label) : 1);
}

static void print_field(struct out *out, const char *label, struct cg_text value)
{
	if (value.size == 0)
		return;
	print_label(out, label);
	if (out->aligned || declares_total(cg_text_of(label)))
		out_name(out, value);
	else
		out_cell(out, value);
	out_char(out, '\n');
}

static void print_number(struct out *out, cg_cost value)
{
	char text[GROUPED_SIZE];

	out_bytes(out, text,
	          out->aligned ? format_grouped(text, value, false) : cg_format_cost(text, value));
}

static void print_totals(struct out *out, const struct cg_names *names, const struct cg_part *part)
{
	print_label(out, "events");
	for (size_t event = 0; event < part->event_count; event++) {
		out_string(out, event ? " " : "");
		(event || out->aligned ? out_name : out_cell)(out,
		                                              cg_name_text(names, part->events[event]));
	}
	out_char(out, '\n');
	print_label(out, "computed");
	for (size_t event = 0; event < part->event_count; event++) {
		out_string(out, event ? " " : "");
		print_number(out, part->total[event]);
	}
	out_char(out, '\n');
	for (size_t i = 0; i < part->header_count; i++)
		if (declares_total(part->headers[i].key))
			print_field(out, part->headers[i].key.bytes, part->headers[i].value);
}

void print_part(struct out *out, const struct cg_names *names, const struct cg_part *part,
                const uint64_t *counts)
{
	print_label(out, "part");
	out_cost(out, part->index);
	out_char(out, '\n');
	print_field(out, "input", cg_text_of(part->input));
	print_field(out, "producer", part->creator);
	print_field(out, "command", part->command);
	print_field(out, "pid", part->pid);
	print_field(out, "thread", part->thread);
	for (size_t i = 0; i < part->header_count; i++) {
		const struct cg_header *header = &part->headers[i];
		const bool says_something =
			header->value.size > 0 && header->value.bytes[header->value.size - 1] != ':';

		if (says_something &&
		    (cg_text_is(header->key, "desc") || cg_text_is(header->key, "positions")))
			print_field(out, header->key.bytes, header->value);
	}
	print_totals(out, names, part);
	print_label(out, "records");
	for (enum cg_kind kind = CG_SELF; kind < CG_KINDS; kind++) {
		print_number(out, counts[kind]);
		out_format(out, " %s%s", cg_kind_name(kind), kind + 1 < CG_KINDS ? ", " : "\n");
	}
}
