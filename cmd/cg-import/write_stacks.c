/* Writes stacks as one part for each thread, with a function for each node. */
#define XXH_INLINE_ALL
#include <endian.h>
#include <stdlib.h>
#include <xxhash.h>

#include "stacks.h"
#include "write.h"

/* What a stack node needs to be written. */
struct block {
	uint64_t hash;
	cg_function function;
	uint32_t visit; /* its place among the visits, if it has one */
};

/* A node, in the thread that is being written. */
struct visit {
	uint32_t node, row;
	uint32_t first_child, next_sibling; /* visits; 0 for none, since that is the root's */
};

struct tree {
	const struct import *import;
	const struct stacks *stacks;
	struct block *blocks;           /* by node */
	uint32_t *first_row, *next_row; /* lists of the rows of each thread, that end in CG_NONE */
	cg_name *process_names;         /* by the name that is its pid */
	struct visit *visits;           /* each comes after its parent's */
	uint32_t visit_count;
	cg_cost *inclusive; /* by visit */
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
	return cg_text_between(buffer, at);
}

/* Nodes that differ only in source lines get one name, and so are one function to a reader. */
static void name_nodes(const struct tree *tree)
{
	struct cg_names *names = tree->import->names;
	char *buffer = NULL;
	size_t room = 0;

	for (uint32_t i = 1; i < tree->stacks->tree->count; i++) {
		const uint32_t parent = tree->stacks->tree->frames[i].parent;
		struct block *block = &tree->blocks[i];
		struct cg_identity identity =
			cg_function_identity(names, stacks_place_of(tree->stacks, i).function);
		const struct cg_text name = cg_name_text(names, identity.name);

		buffer = cli_cover(buffer, &room, name.size + MARK_SIZE, 1);
		block->hash =
			hash_frame(tree->blocks[parent].hash, cg_name_text(names, identity.object), name);
		identity.name = cli_need_number(cg_name_add(names, marked_name(buffer, name, block->hash)));
		block->function = cli_need_number(cg_function_add(names, identity));
	}
	free(buffer);
}

/* A process has the latest name of its main thread, or if that has no sample, of its first. */
static void name_processes(const struct tree *tree)
{
	for (uint32_t i = 0; i < cg_table_count(tree->stacks->threads); i++) {
		const struct thread thread = stacks_thread_at(tree->stacks, i);

		if (thread.tid == thread.pid || tree->process_names[thread.pid] == 0)
			tree->process_names[thread.pid] = thread.name;
	}
}

static void list_rows(const struct tree *tree)
{
	for (uint32_t thread = 0; thread < cg_table_count(tree->stacks->threads); thread++)
		tree->first_row[thread] = CG_NONE;
	for (uint32_t row = cg_table_count(tree->stacks->rows); row-- > 0;) {
		uint32_t *first = &tree->first_row[stacks_row_at(tree->stacks, row).thread];

		tree->next_row[row] = *first;
		*first = row;
	}
}

static bool is_visited(const struct tree *tree, uint32_t node)
{
	const uint32_t visit = tree->blocks[node].visit;

	return visit < tree->visit_count && tree->visits[visit].node == node;
}

static void visit_stack(struct tree *tree, uint32_t row)
{
	const struct cg_stack_frame *nodes = tree->stacks->tree->frames;
	const uint32_t leaf = stacks_row_at(tree->stacks, row).node;
	uint32_t end = tree->visit_count;

	for (uint32_t node = leaf; !is_visited(tree, node); node = nodes[node].parent)
		end++;
	for (uint32_t node = leaf, visit = end; visit-- > tree->visit_count;
	     node = nodes[node].parent) {
		tree->visits[visit] = (struct visit){node, CG_NONE};
		tree->blocks[node].visit = visit;
	}
	tree->visit_count = end;
	tree->visits[tree->blocks[leaf].visit].row = row;
}

static void link_and_sum(const struct tree *tree)
{
	const size_t events = tree->import->event_count;

	memset(tree->inclusive, 0, tree->visit_count * events * sizeof *tree->inclusive);
	for (uint32_t i = tree->visit_count - 1; i > 0; i--) {
		struct visit *visit = &tree->visits[i];
		const uint32_t parent = tree->blocks[tree->stacks->tree->frames[visit->node].parent].visit;
		cg_cost *inclusive = tree->inclusive + i * events;

		visit->next_sibling = tree->visits[parent].first_child;
		tree->visits[parent].first_child = i;
		for (size_t event = 0; event < events; event++)
			inclusive[event] += stacks_cost(tree->stacks, visit->row, event);
		cg_add_costs(tree->inclusive + parent * events, inclusive, events);
	}
}

static bool write_node(const struct tree *tree, const struct visit *visit, struct cg_writer *writer,
                       struct cg_error *error)
{
	const size_t events = tree->import->event_count;
	const struct place place = stacks_place_of(tree->stacks, visit->node);
	cg_cost self[CG_MAX_EVENTS];
	struct cg_record record = {
		.kind = CG_SELF,
		.function = tree->blocks[visit->node].function,
		.source_file = place.file,
		.position[CG_LINE] = place.line,
		.values = self,
	};

	for (size_t event = 0; event < events; event++)
		self[event] = stacks_cost(tree->stacks, visit->row, event);
	if (visit->row != CG_NONE && !cg_write_record(writer, &record, error))
		return false;
	record.kind = CG_CALL;
	for (uint32_t child = visit->first_child; child != 0;
	     child = tree->visits[child].next_sibling) {
		record.target = tree->blocks[tree->visits[child].node].function;
		record.values = tree->inclusive + child * events;
		if (!cg_write_record(writer, &record, error))
			return false;
	}
	return true;
}

static bool write_thread(struct tree *tree, uint32_t number, struct cg_writer *writer,
                         struct cg_error *error)
{
	const struct cg_names *names = tree->import->names;
	const struct thread thread = stacks_thread_at(tree->stacks, number);
	const cg_name command =
		thread.pid != 0 && thread.pid != thread.tid ? tree->process_names[thread.pid] : thread.name;
	char *own_name = cli_format("Thread: %s", cg_name_text(names, thread.name).bytes);
	struct head head;

	start_head(&head, tree->import);
	add_header(&head, "pid", cg_name_text(names, thread.pid));
	add_header(&head, "cmd", cg_name_text(names, command));
	add_header(&head, "thread", cg_name_text(names, thread.tid));
	add_header(&head, "desc", cg_text_of(thread.name && thread.name != command ? own_name : ""));
	add_header(&head, "desc", cg_text_of(CG_STACKS_HEADER));

	tree->visits[0] = (struct visit){STACK_ROOT};
	tree->visit_count = 1;
	for (uint32_t row = tree->first_row[number]; row != CG_NONE; row = tree->next_row[row])
		visit_stack(tree, row);
	link_and_sum(tree);

	bool written = cg_write_begin(writer, &head.part, error);
	for (uint32_t i = 1; written && i < tree->visit_count; i++)
		written = write_node(tree, &tree->visits[i], writer, error);
	written = written && cg_write_end(writer, &head.part, error);
	free(own_name);
	return written;
}

/* Not zeroed, so that what the largest thread does not need is never touched. */
static void *room_for(struct pool *pool, size_t count, size_t size)
{
	return pool_own(pool, reallocarray(NULL, count, size), free);
}

bool write_stacks(const struct import *import, struct cg_writer *writer, struct cg_error *error)
{
	const struct stacks *stacks = import->stacks;
	const uint32_t threads = cg_table_count(stacks->threads);
	struct pool *pool = pool_new();
	struct tree tree = {
		.import = import,
		.stacks = stacks,
		.blocks = pool_allocate(pool, stacks->tree->count, sizeof *tree.blocks),
		.first_row = pool_allocate(pool, threads, sizeof *tree.first_row),
		.next_row = pool_allocate(pool, cg_table_count(stacks->rows), sizeof *tree.next_row),
		.process_names = pool_allocate(pool, cg_name_count(import->names), sizeof(cg_name)),
		.visits = room_for(pool, stacks->tree->count, sizeof *tree.visits),
		.inclusive = room_for(pool, stacks->tree->count, import->event_count * sizeof(cg_cost)),
	};
	bool written = true;

	name_processes(&tree);
	name_nodes(&tree);
	list_rows(&tree);
	for (uint32_t thread = 0; written && thread < threads; thread++)
		written = write_thread(&tree, thread, writer, error);
	pool_free(pool);
	return written;
}
