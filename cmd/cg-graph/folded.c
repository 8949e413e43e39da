/* Folded stacks, with the lines in order of their bytes: main;parse;next 12 */
#include <stdlib.h>

#include "stacks.h"

/* Each line repeats its whole stack, so a very deep tree has no folded form of a useful size. */
enum { MOST_GIBIBYTES = 16 };

/* A frame sorts in two places: as "name 12", its own line, and as "name;", all the lines below. */
struct entry {
	uint32_t frame;
	bool own_line;
};

struct listing {
	const struct stacks *stacks;
	struct entry *entries;
	uint32_t *first;   /* by frame: where the entries of its children start */
	size_t *path_size; /* by frame: its stack, with a ; after each name */
	size_t longest;
};

static bool has_children(const struct listing *listing, uint32_t frame)
{
	return listing->first[frame] < listing->first[frame + 1];
}

/* What follows the name. */
static struct cg_text ending_of(const struct stacks *stacks, struct entry entry,
                                char text[CG_NUMBER_SIZE + 1])
{
	text[0] = entry.own_line ? ' ' : ';';
	return (struct cg_text){
		text,
		1 + (entry.own_line ? cg_format_cost(text + 1, frame_at(stacks, entry.frame)->self) : 0)};
}

static int byte_at(struct cg_text name, struct cg_text ending, size_t at)
{
	if (at < name.size)
		return (uint8_t)name.bytes[at];
	return at - name.size < ending.size ? (uint8_t)ending.bytes[at - name.size] : -1;
}

static int compare_entries(const void *a, const void *b, void *context)
{
	const struct stacks *stacks = ((const struct listing *)context)->stacks;
	const struct entry *x = a, *y = b;
	const struct cg_text x_name = frame_label(stacks, x->frame);
	const struct cg_text y_name = frame_label(stacks, y->frame);
	size_t at = x_name.size < y_name.size ? x_name.size : y_name.size;
	const int order = memcmp(x_name.bytes, y_name.bytes, at);
	char x_text[CG_NUMBER_SIZE + 1], y_text[CG_NUMBER_SIZE + 1];

	if (order)
		return order;

	const struct cg_text x_end = ending_of(stacks, *x, x_text);
	const struct cg_text y_end = ending_of(stacks, *y, y_text);
	while (byte_at(x_name, x_end, at) == byte_at(y_name, y_end, at) &&
	       byte_at(x_name, x_end, at) >= 0)
		at++;
	return byte_at(x_name, x_end, at) - byte_at(y_name, y_end, at);
}

static void list_entries(struct listing *listing, uint32_t count)
{
	const struct stacks *stacks = listing->stacks;

	for (uint32_t frame = 1; frame < count; frame++)
		listing->first[key_at(stacks, frame)->parent] += 2;
	for (uint32_t frame = 1; frame <= count; frame++)
		listing->first[frame] += listing->first[frame - 1];
	for (uint32_t frame = 1; frame < count; frame++) {
		uint32_t *place = &listing->first[key_at(stacks, frame)->parent];

		/* Filled backwards, so that an only child is in order already. */
		listing->entries[--*place] = (struct entry){frame, false};
		listing->entries[--*place] = (struct entry){frame, true};
	}
	for (uint32_t frame = 0; frame < count; frame++)
		if (listing->first[frame + 1] - listing->first[frame] > 2)
			qsort_r(listing->entries + listing->first[frame],
			        listing->first[frame + 1] - listing->first[frame], sizeof(struct entry),
			        compare_entries, listing);
}

static void measure_paths(struct listing *listing, uint32_t count)
{
	const struct stacks *stacks = listing->stacks;
	cg_cost bytes = 0;

	for (uint32_t frame = 1; frame < count; frame++) {
		const size_t size = listing->path_size[frame] =
			listing->path_size[key_at(stacks, frame)->parent] + frame_label(stacks, frame).size + 1;

		listing->longest = size > listing->longest ? size : listing->longest;
		bytes += frame_at(stacks, frame)->self ? size : 0;
	}
	if (bytes > (cg_cost)MOST_GIBIBYTES << 30)
		cli_fail_at(CG_ERROR_RESOURCE, NULL, 0,
		            "the folded stacks would take over %d GiB; --root picks a part of them",
		            MOST_GIBIBYTES);
}

static void put_lines(const struct listing *listing, uint32_t count, struct out *out)
{
	const struct stacks *stacks = listing->stacks;
	char *path = cli_allocate(listing->longest, 1);
	uint32_t *written = cli_allocate(count, sizeof *written);

	for (uint32_t parent = ALL_FRAMES; parent != CG_NONE;) {
		const uint32_t place = listing->first[parent] + written[parent]++;

		if (place == listing->first[parent + 1]) {
			parent = key_at(stacks, parent)->parent;
			continue;
		}

		const struct entry entry = listing->entries[place];
		const struct cg_text name = frame_label(stacks, entry.frame);
		char *end = mempcpy(path + listing->path_size[parent], name.bytes, name.size);
		*end = entry.own_line ? ' ' : ';';
		if (!entry.own_line && has_children(listing, entry.frame)) {
			parent = entry.frame;
		} else if (entry.own_line && frame_at(stacks, entry.frame)->self != 0) {
			out_bytes(out, path, listing->path_size[entry.frame]);
			out_cost(out, frame_at(stacks, entry.frame)->self);
			out_char(out, '\n');
		}
	}
}

void print_folded(const struct request *request, struct out *out)
{
	const struct stacks stacks = build_stacks(request, true);
	const uint32_t count = cg_table_count(stacks.frames);
	struct listing listing = {
		.stacks = &stacks,
		.entries = cli_allocate(count, 2 * sizeof *listing.entries),
		.first = cli_allocate((size_t)count + 1, sizeof *listing.first),
		.path_size = cli_allocate(count, sizeof *listing.path_size),
	};

	measure_paths(&listing, count);
	list_entries(&listing, count);
	if (!stacks.exact)
		cli_note("these stacks are estimated: the profile records calls, not whole stacks");
	put_lines(&listing, count, out);
}
