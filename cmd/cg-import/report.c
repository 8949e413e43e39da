#include "report.h"

#include <stdlib.h>

cg_cost report_measure(struct import *import, const struct cg_text *measure)
{
	import_event(import, measure ? *measure : cg_text_of("us"));
	return measure ? FIGURE_ONE : MICROSECOND;
}

static bool starts_with_id(struct cg_text name)
{
	const size_t digits = cg_take_prefix(&name, "(") ? cg_count_leading(name, cg_is_digit) : 0;

	return digits > 0 && cg_text_starts(cg_text_from(name, digits), ")");
}

/* Spells such bytes as the tools spell any other that they cannot show. */
static cg_name escaped_name(struct import *import, struct cg_text name)
{
	const bool has_mark = cg_symbol(name).size < name.size, has_id = starts_with_id(name);
	char *escaped = cli_allocate(name.size, strlen("\\x27")), *at = escaped;

	for (size_t i = 0; i < name.size; i++) {
		if (has_id && i == 0)
			at = mempcpy(at, "\\x28", strlen("\\x28"));
		else if (has_mark && name.bytes[i] == '\'')
			at = mempcpy(at, "\\x27", strlen("\\x27"));
		else
			*at++ = name.bytes[i];
	}

	const cg_name result =
		cli_need_number(cg_name_add(import->names, cg_text_between(escaped, at)));
	free(escaped);
	return result;
}

cg_function report_function(struct import *import, struct cg_text file, struct cg_text name)
{
	const cg_name plain = import_name(import, name);
	const struct cg_identity identity = {
		.file = import_name(import, file),
		.name = escaped_name(import,
	                         plain ? cg_name_text(import->names, plain) : cg_text_of(UNKNOWN_NAME)),
	};

	return cli_need_number(cg_function_add(import->names, identity));
}

void report_add(struct import *import, struct entry entry)
{
	import->entries = cli_grow(import->entries, import->entry_count, sizeof entry);
	import->entries[import->entry_count++] = entry;
}

static cg_function reserved(struct import *import, const char *name)
{
	const struct cg_identity identity = {
		.object = import_name(import, cg_text_of(CG_REPORT_OBJECT)),
		.name = import_name(import, cg_text_of(name)),
	};

	return cli_need_number(cg_function_add(import->names, identity));
}

void report_add_unnamed(struct import *import, cg_function function, uint64_t line, cg_cost calls,
                        cg_cost child_cost)
{
	if (child_cost > 0)
		report_add(import, (struct entry){function, reserved(import, "<callees>"), .line = line,
		                                  .cost = child_cost});
	if (calls > 0)
		report_add(import, (struct entry){reserved(import, "<callers>"), function,
		                                  .callee_line = line, .calls = calls});
}
