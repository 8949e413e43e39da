/* Writes what was imported as one Callgrind part. */
#define XXH_INLINE_ALL
#include <endian.h>
#include <stdlib.h>
#include <xxhash.h>

#include "stacks.h"

static bool write_entries(const struct import *import, struct cg_writer *writer,
                          struct cg_error *error)
{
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
	return true;
}

/* What a stack node needs to be written. */
struct block {
	uint64_t hash;
	cg_function function;
	uint32_t first_child, next_sibling; /* STACK_ROOT for none */
};

struct tree {
	const struct import *import;
	const struct stacks *stacks;
	struct block *blocks;
	cg_cost *inclusive;
};

/* It depends on names alone, so one stack has one hash in every file and on every machine. */
static uint64_t hash_frame(uint64_t parent, struct cg_text object, struct cg_text name)
{
	const uint64_t pieces[] = {htole64(parent), htole64(XXH3_64bits(object.bytes, object.size)),
	                           htole64(XXH3_64bits(name.bytes, name.size))};

	return XXH3_64bits(pieces, sizeof pieces);
}

enum { MARK_SIZE = sizeof CG_STACKS_MARK - 1 + 16 };

static struct cg_text marked_name(char *buffer, struct cg_text name, uint64_t hash)
{
	char *at = mempcpy(buffer, name.bytes, name.size);

	at = mempcpy(at, CG_STACKS_MARK, strlen(CG_STACKS_MARK));
	for (int shift = 60; shift >= 0; shift -= 4)
		*at++ = "0123456789abcdef"[hash >> shift & 15];
	return text_between(buffer, at);
}

/* Nodes that differ only in source lines get one name, and so are one function to a reader. */
static void name_nodes(const struct tree *tree)
{
	struct cg_names *names = tree->import->names;
	char *buffer = NULL;
	size_t room = 0;

	for (uint32_t i = 1; i < tree->stacks->node_count; i++) {
		const struct stack_node *node = &tree->stacks->nodes[i];
		struct block *block = &tree->blocks[i];
		struct cg_identity identity =
			cg_function_identity(names, stacks_place_at(tree->stacks, node->place).function);
		const struct cg_text name = cg_name_text(names, identity.name);

		buffer = cli_cover(buffer, &room, name.size + MARK_SIZE, 1);
		block->hash =
			hash_frame(tree->blocks[node->parent].hash, cg_name_text(names, identity.object), name);
		identity.name = cli_need_number(cg_name_add(names, marked_name(buffer, name, block->hash)));
		block->function = cli_need_number(cg_function_add(names, identity));
	}
	free(buffer);
}

static void link_and_sum(const struct tree *tree)
{
	const size_t events = tree->import->event_count;

	for (uint32_t node = tree->stacks->node_count - 1; node > STACK_ROOT; node--) {
		const uint32_t parent = tree->stacks->nodes[node].parent;
		cg_cost *inclusive = tree->inclusive + node * events;

		tree->blocks[node].next_sibling = tree->blocks[parent].first_child;
		tree->blocks[parent].first_child = node;
		for (size_t event = 0; event < events; event++)
			inclusive[event] += stacks_cost(tree->stacks, node, event);
		cg_add_costs(tree->inclusive + parent * events, inclusive, events);
	}
}

static bool write_node(const struct tree *tree, uint32_t node, struct cg_writer *writer,
                       struct cg_error *error)
{
	const size_t events = tree->import->event_count;
	const struct place place = stacks_place_at(tree->stacks, tree->stacks->nodes[node].place);
	cg_cost self[CG_MAX_EVENTS];
	struct cg_record record = {
		.kind = CG_SELF,
		.function = tree->blocks[node].function,
		.source_file = place.file,
		.position[CG_LINE] = place.line,
		.values = self,
	};

	for (size_t event = 0; event < events; event++)
		self[event] = stacks_cost(tree->stacks, node, event);
	if (tree->stacks->nodes[node].row != 0 && !cg_write_record(writer, &record, error))
		return false;
	record.kind = CG_CALL;
	for (uint32_t child = tree->blocks[node].first_child; child != STACK_ROOT;
	     child = tree->blocks[child].next_sibling) {
		record.target = tree->blocks[child].function;
		record.values = tree->inclusive + child * events;
		if (!cg_write_record(writer, &record, error))
			return false;
	}
	return true;
}

static bool write_stacks(const struct import *import, struct cg_writer *writer,
                         struct cg_error *error)
{
	const uint32_t count = import->stacks->node_count;
	const struct tree tree = {import, import->stacks, cli_allocate(count, sizeof *tree.blocks),
	                          cli_allocate(count, import->event_count * sizeof *tree.inclusive)};
	bool written = true;

	name_nodes(&tree);
	link_and_sum(&tree);
	for (uint32_t node = 1; written && node < count; node++)
		written = write_node(&tree, node, writer, error);
	free(tree.blocks);
	free(tree.inclusive);
	return written;
}

bool import_write(struct import *import, struct cg_writer *writer, struct cg_error *error)
{
	const struct cg_header headers[] = {
		{cg_text_of("version"), cg_text_of("1")},
		{cg_text_of("creator"), cg_text_of("cg-import")},
		{cg_text_of("desc"), cg_text_of(CG_STACKS_HEADER)},
	};
	const struct cg_part part = {
		.positions = CG_BIT(CG_LINE),
		.event_count = import->event_count,
		.events = import->events,
		.header_count = COUNT_OF(headers) - !import->stacks,
		.headers = headers,
	};

	return cg_write_begin(writer, &part, error) &&
	       (import->stacks ? write_stacks : write_entries)(import, writer, error) &&
	       cg_write_end(writer, &part, error);
}
