#include "write.h"

void add_header(struct head *head, const char *key, struct cg_text value)
{
	if (value.size > 0)
		head->headers[head->part.header_count++] = (struct cg_header){cg_text_of(key), value};
}

void start_head(struct head *head, const struct import *import)
{
	head->part = (struct cg_part){
		.positions = CG_BIT(CG_LINE),
		.event_count = import->event_count,
		.events = import->events,
		.headers = head->headers,
	};
	add_header(head, "desc", cg_text_of(CG_FORMAT_HEADER));
	add_header(head, "version", cg_text_of("1"));
	add_header(head, "creator", cg_text_of("cg-import"));
}

static bool write_report(const struct import *import, struct cg_writer *writer,
                         struct cg_error *error)
{
	struct head head;

	start_head(&head, import);
	if (!cg_write_begin(writer, &head.part, error))
		return false;
	for (size_t i = 0; i < import->entry_count; i++) {
		const struct entry *entry = &import->entries[i];
		const struct cg_record record = {
			.kind = entry->callee == CG_NONE ? CG_SELF : CG_CALL,
			.function = entry->function,
			.source_file = cg_function_identity(import->names, entry->function).file,
			.position[CG_LINE] = entry->line,
			.values = &entry->cost,
			.count = entry->calls,
			.target = entry->callee,
			.target_position[CG_LINE] = entry->callee_line,
		};

		if (!cg_write_record(writer, &record, error))
			return false;
	}
	return cg_write_end(writer, &head.part, error);
}

bool import_write(struct import *import, struct cg_writer *writer, struct cg_error *error)
{
	return (import->stacks ? write_stacks : write_report)(import, writer, error);
}
