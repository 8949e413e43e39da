/* Pairs the objects of two builds, then their files, and then their functions. */
#include "compare/pair.h"

#include <stdlib.h>
#include <string.h>

enum { BOTH = CG_BEFORE | CG_AFTER, DEEPEST_PATH = 12 };

/* Names or functions, by number. */
struct pool {
	uint32_t size;
	uint8_t *sides;          /* BOTH once paired */
	uint32_t *partners;      /* plus one, for those of BEFORE that a round paired */
	struct cg_array singles; /* those on one side only */
};

/* What a function does, for those that only one side has. A rename leaves all of it as it was. */
struct conduct {
	cg_cost calls, self;
	uint64_t callers; /* the sum of their numbers, for each call */
};

struct pairing {
	struct cg_names *names;
	const struct cg_profile *profiles[2];
	cg_function *views[2];
	struct pool objects, files, functions;
	bool *is_program;          /* by object */
	struct conduct *conduct;   /* by function as shown */
	struct cg_names *conducts; /* numbers the distinct ones */
};

struct round {
	/* A key whose name is 0 takes no part, and CG_NONE there means that memory ran out. */
	struct cg_identity (*key)(struct pairing *pairing, uint32_t item, size_t setting);
	size_t setting;
	bool (*agree)(const struct pairing *pairing, uint32_t before, uint32_t after); /* optional */
};

/* Pools and rounds */

static bool pool_init(struct pool *pool, uint32_t size)
{
	pool->size = size;
	pool->sides = cg_allocate(size, sizeof *pool->sides);
	pool->partners = cg_allocate(size, sizeof *pool->partners);
	return pool->sides && pool->partners;
}

static void pool_free(struct pool *pool)
{
	free(pool->sides);
	free(pool->partners);
	cg_array_free(&pool->singles);
}

static bool list_singles(struct pool *pool)
{
	for (uint32_t item = 0; item < pool->size; item++) {
		if (pool->sides[item] == 0 || pool->sides[item] == BOTH)
			continue;

		uint32_t *single = cg_array_push(&pool->singles, sizeof *single);
		if (!single)
			return false;
		*single = item;
	}
	return true;
}

static uint32_t partner_of(const struct pool *pool, uint32_t item)
{
	return pool->partners[item] ? pool->partners[item] - 1 : item;
}

/* The singles of each side that have one key. */
struct group {
	uint32_t count[2], last[2];
};

static bool group_singles(struct pairing *pairing, const struct pool *pool, struct round round,
                          struct cg_table *groups)
{
	for (size_t i = 0; i < pool->singles.count; i++) {
		const uint32_t item = ((const uint32_t *)pool->singles.items)[i];

		if (pool->sides[item] == BOTH)
			continue;

		const struct cg_identity key = round.key(pairing, item, round.setting);
		if (key.name == 0)
			continue;

		const uint32_t row =
			key.name == CG_NONE || key.file == CG_NONE ? CG_NONE : cg_table_add(groups, &key);
		if (row == CG_NONE)
			return false;

		struct group *group = cg_table_value(groups, row);
		group->count[pool->sides[item] == CG_AFTER]++;
		group->last[pool->sides[item] == CG_AFTER] = item;
	}
	return true;
}

static bool play(struct pairing *pairing, struct pool *pool, struct round round)
{
	struct cg_table *groups = cg_table_new(sizeof(struct cg_identity), sizeof(struct group));
	const bool grouped = groups && group_singles(pairing, pool, round, groups);

	for (uint32_t row = 0; grouped && row < cg_table_count(groups); row++) {
		const struct group *group = cg_table_value(groups, row);
		const uint32_t before = group->last[0], after = group->last[1];

		if (group->count[0] != 1 || group->count[1] != 1 ||
		    (round.agree && !round.agree(pairing, before, after)))
			continue;
		pool->partners[before] = after + 1;
		pool->sides[before] = pool->sides[after] = BOTH;
	}
	cg_table_free(groups);
	return grouped;
}

/* Objects and files */

static struct cg_identity by_path_end(struct pairing *pairing, cg_name path, size_t depth)
{
	const struct cg_text end = cg_path_ending(cg_name_text(pairing->names, path), depth);

	return (struct cg_identity){.name = cg_name_add(pairing->names, end)};
}

static struct cg_identity by_object_stem(struct pairing *pairing, cg_name path, size_t unused)
{
	const struct cg_text stem = cg_object_stem(cg_name_text(pairing->names, path));

	(void)unused;
	return (struct cg_identity){.name = cg_name_add(pairing->names, stem)};
}

static struct cg_identity by_being_program(struct pairing *pairing, cg_name path, size_t unused)
{
	(void)unused;
	return (struct cg_identity){.name = pairing->is_program[path]};
}

/* The longest ends come first, so that a/util.c and b/util.c each find their own. */
static bool pair_by_ends(struct pairing *pairing, struct pool *pool)
{
	bool done = list_singles(pool);

	for (size_t depth = DEEPEST_PATH; done && depth > 0; depth--)
		done = play(pairing, pool, (struct round){by_path_end, depth});
	return done;
}

static void note_paths(struct pairing *pairing, size_t side)
{
	for (cg_function function = 0; function < pairing->profiles[side]->function_count; function++) {
		const cg_function shown = pairing->views[side][function];

		if (shown == CG_NONE)
			continue;

		const struct cg_identity identity = cg_function_identity(pairing->names, shown);
		pairing->objects.sides[identity.object] |= side ? CG_AFTER : CG_BEFORE;
		pairing->files.sides[identity.file] |= side ? CG_AFTER : CG_BEFORE;
		pairing->is_program[identity.object] |=
			cg_text_is(cg_name_text(pairing->names, identity.name), "main");
	}
}

static bool pair_paths(struct pairing *pairing)
{
	const uint32_t count = cg_name_count(pairing->names);

	pairing->is_program = cg_allocate(count, sizeof *pairing->is_program);
	if (!pairing->is_program || !pool_init(&pairing->objects, count) ||
	    !pool_init(&pairing->files, count))
		return false;
	note_paths(pairing, 0);
	note_paths(pairing, 1);
	return pair_by_ends(pairing, &pairing->files) && pair_by_ends(pairing, &pairing->objects) &&
	       play(pairing, &pairing->objects, (struct round){by_object_stem}) &&
	       play(pairing, &pairing->objects, (struct round){by_being_program});
}

static bool take_after_paths(struct pairing *pairing)
{
	for (cg_function function = 0; function < pairing->profiles[0]->function_count; function++) {
		cg_function *shown = &pairing->views[0][function];

		if (*shown == CG_NONE)
			continue;

		struct cg_identity identity = cg_function_identity(pairing->names, *shown);
		identity.object = partner_of(&pairing->objects, identity.object);
		identity.file = partner_of(&pairing->files, identity.file);
		if ((*shown = cg_function_add(pairing->names, identity)) == CG_NONE)
			return false;
	}
	return true;
}

/* Functions */

/* For files that their paths could not pair, such as the lib.rs of two crates that both moved. */
static struct cg_identity by_base_name(struct pairing *pairing, cg_function function, size_t unused)
{
	struct cg_identity key = cg_function_identity(pairing->names, function);

	(void)unused;
	if (pairing->files.sides[key.file] == BOTH)
		return (struct cg_identity){0};
	key.file = by_path_end(pairing, key.file, 1).name;
	return key;
}

static struct cg_identity by_placeless_name(struct pairing *pairing, cg_function function,
                                            size_t drop_lines)
{
	struct cg_identity key = cg_function_identity(pairing->names, function);

	key.name = cg_placeless_name(pairing->names, key.name, drop_lines);
	return key;
}

static struct cg_identity by_variant(struct pairing *pairing, cg_function function, size_t alias)
{
	const struct cg_identity own = cg_function_identity(pairing->names, function);
	const struct cg_text stem = cg_variant_stem(cg_name_text(pairing->names, own.name));

	return (struct cg_identity){
		own.object, .name = cg_name_add(pairing->names, alias ? cg_variant_alias(stem) : stem)};
}

static struct cg_identity by_name(struct pairing *pairing, cg_function function, size_t unused)
{
	const struct cg_identity own = cg_function_identity(pairing->names, function);

	(void)unused;
	return (struct cg_identity){own.object, .name = own.name};
}

static bool may_have_moved(const struct pairing *pairing, cg_function before, cg_function after)
{
	const struct cg_names *names = pairing->names;

	return cg_may_have_moved(cg_function_name(names, after),
	                         cg_name_text(names, cg_function_identity(names, before).file),
	                         cg_name_text(names, cg_function_identity(names, after).file));
}

/* Callers may have been renamed too, so those that are still single all count as one. */
static void note_conduct(struct pairing *pairing, size_t side)
{
	const struct cg_profile *profile = pairing->profiles[side];
	const struct pool *pool = &pairing->functions;
	const cg_function *view = pairing->views[side];

	for (cg_function own = 0; own < profile->function_count; own++)
		if (view[own] != CG_NONE && pool->sides[view[own]] != BOTH)
			pairing->conduct[view[own]].self += profile->self[own * profile->event_count];
	for (uint32_t i = 0; i < profile->arc_count; i++) {
		const cg_function caller = view[profile->arcs[i].caller],
						  callee = view[profile->arcs[i].callee];

		if (caller == CG_NONE || callee == CG_NONE || pool->sides[callee] == BOTH)
			continue;
		pairing->conduct[callee].calls += profile->arc_calls[i];
		if (pool->sides[caller] == BOTH)
			pairing->conduct[callee].callers +=
				(partner_of(pool, caller) + (uint64_t)1) * (uint64_t)profile->arc_calls[i];
	}
}

static struct cg_identity by_conduct(struct pairing *pairing, cg_function function, size_t unused)
{
	const struct conduct *conduct = &pairing->conduct[function];
	struct cg_identity key = cg_function_identity(pairing->names, function);
	const cg_cost figures[] = {conduct->calls, conduct->self, conduct->callers};

	(void)unused;
	if (conduct->calls == 0 || conduct->self == 0 ||
	    cg_text_starts(cg_name_text(pairing->names, key.name), "0x")) /* no name, so no rename */
		return (struct cg_identity){0};
	key.name =
		cg_name_add(pairing->conducts, (struct cg_text){(const char *)figures, sizeof figures});
	return key;
}

/* Sampled stacks have no counts, and their costs agree only by chance. */
static bool pair_renamed(struct pairing *pairing)
{
	if (pairing->functions.singles.count == 0 || pairing->profiles[0]->stacks ||
	    pairing->profiles[0]->event_count == 0 || pairing->profiles[1]->event_count == 0)
		return true;
	pairing->conduct = cg_allocate(pairing->functions.size, sizeof *pairing->conduct);
	pairing->conducts = cg_names_new();

	bool done = pairing->conduct && pairing->conducts;
	if (done) {
		note_conduct(pairing, 0);
		note_conduct(pairing, 1);
		done = play(pairing, &pairing->functions, (struct round){by_conduct});
	}
	free(pairing->conduct);
	cg_names_free(pairing->conducts);
	return done;
}

static bool pair_functions(struct pairing *pairing)
{
	static const struct round rounds[] = {
		{by_base_name},      {by_placeless_name, false}, {by_placeless_name, true},
		{by_variant, false}, {by_variant, true},         {by_name, .agree = may_have_moved},
	};
	struct pool *pool = &pairing->functions;

	if (!pool_init(pool, cg_function_count(pairing->names)))
		return false;
	for (size_t side = 0; side < 2; side++)
		for (cg_function own = 0; own < pairing->profiles[side]->function_count; own++)
			if (pairing->views[side][own] != CG_NONE)
				pool->sides[pairing->views[side][own]] |= side ? CG_AFTER : CG_BEFORE;

	bool done = list_singles(pool);
	for (size_t i = 0; done && i < COUNT_OF(rounds); i++)
		done = play(pairing, pool, rounds[i]);
	done = done && pair_renamed(pairing);
	for (cg_function own = 0; done && own < pairing->profiles[0]->function_count; own++)
		if (pairing->views[0][own] != CG_NONE)
			pairing->views[0][own] = partner_of(pool, pairing->views[0][own]);
	return done;
}

/* f.cold can start with inlined code, and is then listed under another file than f. */
static bool is_stray_piece(const struct cg_profile *profile, const cg_function *view,
                           struct cg_arc arc)
{
	if (view[arc.caller] == CG_NONE || view[arc.callee] == CG_NONE)
		return false;

	const struct cg_identity whole = cg_function_identity(profile->names, view[arc.caller]);
	const struct cg_identity piece = cg_function_identity(profile->names, view[arc.callee]);
	if (whole.name != piece.name || whole.object != piece.object || whole.file == piece.file)
		return false;

	const struct cg_text symbol = cg_symbol(cg_function_name(profile->names, arc.callee));
	return !cg_is_cold(cg_function_name(profile->names, arc.caller)) &&
	       (cg_is_cold(symbol) || memmem(symbol.bytes, symbol.size, ".part.", 6));
}

static bool join_pieces(const struct cg_profile *profile, cg_function *view)
{
	struct pool homes = {0};
	const bool allocated = pool_init(&homes, cg_function_count(profile->names));

	for (uint32_t i = 0; allocated && i < profile->arc_count; i++)
		if (is_stray_piece(profile, view, profile->arcs[i]))
			homes.partners[view[profile->arcs[i].callee]] = view[profile->arcs[i].caller] + 1;
	for (cg_function function = 0; allocated && function < profile->function_count; function++)
		if (view[function] != CG_NONE)
			view[function] = partner_of(&homes, view[function]);
	pool_free(&homes);
	return allocated;
}

bool cg_pair(const struct cg_profile *before, cg_function *before_view,
             const struct cg_profile *after, cg_function *after_view)
{
	struct pairing pairing = {before->names, {before, after}, {before_view, after_view}};
	const bool done = join_pieces(before, before_view) && join_pieces(after, after_view) &&
	                  pair_paths(&pairing) && take_after_paths(&pairing) &&
	                  pair_functions(&pairing);

	pool_free(&pairing.objects);
	pool_free(&pairing.files);
	pool_free(&pairing.functions);
	free(pairing.is_program);
	return done;
}
