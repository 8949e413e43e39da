#include "print/json.h"

struct json json_begin(struct out *out, const struct cg_names *names, const char *tool)
{
	out_format(out, "{\"format\":\"%s/1\"", tool);
	return (struct json){out, names, true};
}

void json_end(struct json *json)
{
	out_string(json->out, "}\n");
}

void json_bool(struct json *json, const char *key, bool value)
{
	json_key(json, key);
	out_string(json->out, value ? "true" : "false");
}

void json_null(struct json *json, const char *key)
{
	json_key(json, key);
	out_string(json->out, "null");
}

void json_percent(struct json *json, const char *key, cg_cost part, cg_cost whole)
{
	char text[CG_NUMBER_SIZE];

	if (whole == 0)
		json_null(json, key);
	else
		json_text(json, key, (struct cg_text){text, cg_format_percent(text, part, whole)});
}

void json_name_key(struct json *json, cg_name name)
{
	json_name(json, NULL, name);
	out_char(json->out, ':');
	json->follows = false;
}

void json_names(struct json *json, const char *key, const cg_name *names, size_t count)
{
	json_open(json, key, '[');
	for (size_t i = 0; i < count; i++)
		json_name(json, NULL, names[i]);
	json_close(json, ']');
}

void json_costs(struct json *json, const char *key, const cg_name *events, size_t count,
                const cg_cost *costs)
{
	json_open(json, key, '{');
	for (size_t i = 0; i < count; i++) {
		json_name_key(json, events[i]);
		json_number(json, NULL, costs[i]);
	}
	json_close(json, '}');
}

void json_positions(struct json *json, const char *key, uint32_t mask, const uint64_t *positions)
{
	json_open(json, key, '{');
	if (mask & CG_BIT(CG_INSTR))
		json_number(json, "instr", positions[CG_INSTR]);
	if (mask & CG_BIT(CG_BB))
		json_number(json, "bb", positions[CG_BB]);
	if (mask & CG_BIT(CG_LINE))
		json_number(json, "line", positions[CG_LINE]);
	json_close(json, '}');
}

void json_identity(struct json *json, cg_function function)
{
	const struct cg_identity identity = cg_function_identity(json->names, function);

	json_name(json, "object", identity.object);
	json_name(json, "file", identity.file);
	json_name(json, "function", identity.name);
}

void json_function(struct json *json, const char *key, cg_function function)
{
	json_open(json, key, '{');
	json_identity(json, function);
	json_close(json, '}');
}

void json_cost_flags(struct json *json, uint32_t flags)
{
	if (flags & CG_REPEATED)
		json_bool(json, "repeated", true);
	if (flags & CG_WRAPPED)
		json_bool(json, "wrapped", true);
	if (flags & CG_CAPPED)
		json_bool(json, "capped", true);
}
