/* Folded stacks, with the lines in order of their bytes: main;parse;next 12 */
#include <stdlib.h>

#include "graph.h"

/* Each line repeats its whole stack, so a very deep tree has no folded form of a useful size. */
enum { MOST_GIBIBYTES = 16, ENDING_SIZE = SIDES * (CG_NUMBER_SIZE + 1) };

/* A frame sorts in two places: as "name 12", its own line, and as "name;", all the lines below. */
struct entry {
	uint32_t frame;
	bool own_line;
};

struct listing {
	const struct request *request;
	struct frames frames;
	struct entry *entries; /* two for each frame, and sorted among siblings */
	size_t *path_size;     /* by frame: its stack, with a ; after each name */
	size_t longest;
};

static struct cg_text name_of(const struct listing *listing, uint32_t frame)
{
	return cg_name_text(listing->request->cli->names, listing->frames.items[frame].label);
}

static bool has_line(const struct frame *frame)
{
	return frame->self[BEFORE] != 0 || frame->self[AFTER] != 0;
}

/* What follows the name. */
static struct cg_text ending_of(const struct listing *listing, struct entry entry,
                                char text[ENDING_SIZE])
{
	char *end = text;

	if (!entry.own_line)
		return cg_text_of(";");
	for (size_t side = listing->request->first_side; side < SIDES; side++) {
		*end++ = ' ';
		end = put_cost(end, listing->frames.items[entry.frame].self[side]);
	}
	return cg_text_between(text, end);
}

static int byte_at(struct cg_text name, struct cg_text ending, size_t at)
{
	if (at < name.size)
		return (uint8_t)name.bytes[at];
	return at - name.size < ending.size ? (uint8_t)ending.bytes[at - name.size] : -1;
}

static int compare_entries(const void *a, const void *b, void *listing)
{
	const struct entry *x = a, *y = b;
	const struct cg_text x_name = name_of(listing, x->frame), y_name = name_of(listing, y->frame);
	size_t at = x_name.size < y_name.size ? x_name.size : y_name.size;
	const int order = memcmp(x_name.bytes, y_name.bytes, at);
	char x_text[ENDING_SIZE], y_text[ENDING_SIZE];

	if (order)
		return order;

	const struct cg_text x_end = ending_of(listing, *x, x_text);
	const struct cg_text y_end = ending_of(listing, *y, y_text);
	while (byte_at(x_name, x_end, at) == byte_at(y_name, y_end, at) &&
	       byte_at(x_name, x_end, at) >= 0)
		at++;
	return byte_at(x_name, x_end, at) - byte_at(y_name, y_end, at);
}

static struct entry *entries_under(const struct listing *listing, const struct frame *frame)
{
	return listing->entries + 2 * (size_t)frame->first_child;
}

static void list_entries(struct listing *listing)
{
	const struct frames *frames = &listing->frames;

	for (size_t i = 0; i < 2 * (size_t)frames->count; i++)
		listing->entries[i] = (struct entry){(uint32_t)(i / 2), i % 2 == 0};
	for (const struct frame *frame = frames->items; frame < frames->items + frames->count; frame++)
		if (frame->child_count > 1)
			qsort_r(entries_under(listing, frame), 2 * (size_t)frame->child_count,
			        sizeof(struct entry), compare_entries, listing);
}

static void measure_paths(struct listing *listing)
{
	cg_cost bytes = 0;

	for (uint32_t number = 1; number < listing->frames.count; number++) {
		const struct frame *frame = &listing->frames.items[number];
		const size_t size = listing->path_size[number] =
			listing->path_size[frame->parent] + name_of(listing, number).size + 1;

		listing->longest = size > listing->longest ? size : listing->longest;
		bytes += has_line(frame) ? size : 0;
	}
	if (bytes > (cg_cost)MOST_GIBIBYTES << 30)
		cli_fail_at(CG_ERROR_RESOURCE, NULL, 0,
		            "the folded stacks would take over %d GiB; --root picks a part of them",
		            MOST_GIBIBYTES);
}

static void put_lines(const struct listing *listing)
{
	const struct request *request = listing->request;
	const struct frame *frames = listing->frames.items;
	char *path = pool_allocate(request->pool, listing->longest, 1), text[ENDING_SIZE];
	uint32_t *written = pool_allocate(request->pool, listing->frames.count, sizeof *written);

	for (uint32_t parent = ALL_FRAMES; parent != CG_NONE;) {
		if (written[parent] == 2 * frames[parent].child_count) {
			parent = frames[parent].parent;
			continue;
		}

		const struct entry entry = entries_under(listing, &frames[parent])[written[parent]++];
		const struct cg_text name = name_of(listing, entry.frame);
		*(char *)mempcpy(path + listing->path_size[parent], name.bytes, name.size) = ';';
		if (!entry.own_line) {
			parent = entry.frame;
		} else if (has_line(&frames[entry.frame])) {
			out_bytes(request->out, path, listing->path_size[entry.frame] - 1);
			out_bytes(request->out, text, ending_of(listing, entry, text).size);
			out_char(request->out, '\n');
		}
	}
}

void print_folded(const struct request *request)
{
	const struct frames frames = build_frames(request, true);
	struct listing listing = {
		.request = request,
		.frames = frames,
		.entries = pool_allocate(request->pool, frames.count, 2 * sizeof *listing.entries),
		.path_size = pool_allocate(request->pool, frames.count, sizeof *listing.path_size),
	};

	measure_paths(&listing);
	list_entries(&listing);
	if (!frames.exact)
		cli_note("these stacks are estimated: the profile records calls, not whole stacks");
	put_lines(&listing);
}
