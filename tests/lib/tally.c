#include "tally.h"

#include <string.h>

enum table { SELF_COST, ARC, DETAIL };

struct key {
	enum table table;
	uint32_t kind, function, target;
	uint64_t source_file, part, position[CG_POSITIONS], target_position[CG_POSITIONS];
};

/* Each record is added, and each row of the profile is subtracted. */
struct tally {
	const struct cg_profile *profile;
	struct cg_profile_options options;
	struct cg_table *sums; /* struct key to struct sum */
	bool mended; /* some calls were pointed at another callee, so callees are not checked */
};

struct sum {
	cg_cost records, rows, count, taken, values[];
};

static struct key key_of(const struct tally *tally, enum table table,
                         const struct cg_record *record)
{
	const uint32_t by = table == DETAIL ? tally->options.detail_by : 0;
	struct key key = {table, record->kind, record->function, tally->mended ? 0 : record->target};

	key.source_file = by & CG_BY_SOURCE_FILE ? record->source_file : 0;
	key.part = by & CG_BY_PART ? record->part : 0;
	for (size_t position = 0; position < CG_POSITIONS; position++) {
		if (by & CG_BIT(position))
			key.position[position] = record->position[position];
		if (by & CG_BIT(position) && by & CG_BY_TARGET_POSITION)
			key.target_position[position] = record->target_position[position];
	}
	return key;
}

static void add(struct tally *tally, enum table table, const struct cg_record *record, int sign)
{
	const struct key key = key_of(tally, table, record);
	struct sum *sum = cg_table_value(tally->sums, cg_table_add(tally->sums, &key));

	sum->records += sign > 0;
	sum->rows += sign < 0;
	sum->count += sign * record->count;
	sum->taken += sign * record->taken;
	for (size_t event = 0; event < tally->profile->event_count; event++)
		sum->values[event] += sign * record->values[event];
}

static void add_record(struct tally *tally, const struct cg_part *part, struct cg_record record)
{
	const struct cg_profile_options *options = &tally->options;
	cg_cost values[CG_MAX_EVENTS] = {0};

	for (size_t event = 0; event < tally->profile->event_count; event++)
		for (size_t column = 0; column < part->event_count; column++)
			if (part->events[column] == tally->profile->events[event])
				values[event] = record.values[column];
	record.values = values;
	if (record.kind == CG_SELF || (record.kind == CG_CALL && options->arcs))
		add(tally, record.kind == CG_SELF ? SELF_COST : ARC, &record, 1);
	if (options->detail_kinds & CG_BIT(record.kind) &&
	    !(options->lines_only && record.position[CG_LINE] == 0))
		add(tally, DETAIL, &record, 1);
}

static void note_mending(struct tally *tally, const struct cg_part *part, struct cg_record record)
{
	(void)part;
	if (record.kind == CG_CALL)
		tally->mended |= !(tally->profile->presence[record.target] & CG_IS_CALLED);
}

static void for_each_record(struct tally *tally, struct cg_text input,
                            void (*take)(struct tally *, const struct cg_part *, struct cg_record))
{
	struct cg_reader *reader = cg_reader_new(tally->profile->names, NULL);
	struct cg_error error;
	enum cg_item item;

	CHECK(cg_reader_add_memory(reader, input, "input"));
	while ((item = cg_reader_next(reader, &error)) > CG_END)
		if (item == CG_RECORD)
			take(tally, cg_reader_part(reader), *cg_reader_record(reader));
	CHECK(item == CG_END);
	cg_reader_free(reader);
}

static void subtract_rows(struct tally *tally)
{
	const struct cg_profile *profile = tally->profile;
	const size_t events = profile->event_count;

	for (cg_function function = 0; function < profile->function_count; function++) {
		const struct cg_record self = {.function = function,
		                               .values = profile->self + function * events};

		if (profile->presence[function] & CG_HAS_SELF)
			add(tally, SELF_COST, &self, -1);
	}
	for (uint32_t arc = 0; arc < profile->arc_count; arc++) {
		const struct cg_record call = {CG_CALL, .function = profile->arcs[arc].caller,
		                               .values = profile->arc_costs + arc * events,
		                               .count = profile->arc_calls[arc],
		                               .target = profile->arcs[arc].callee};

		add(tally, ARC, &call, -1);
	}
	for (uint32_t row = 0; row < profile->detail_count; row++) {
		const struct cg_record detail = cg_profile_detail(profile, row);

		add(tally, DETAIL, &detail, -1);
	}
}

void check_profile_against_records(const struct cg_profile *profile, struct cg_text input,
                                   struct cg_profile_options options)
{
	const size_t size = sizeof(struct sum) + profile->event_count * sizeof(cg_cost);
	struct tally tally = {profile, options, cg_table_new(sizeof(struct key), size)};

	if (options.arcs || options.detail_kinds & CG_BIT(CG_CALL))
		for_each_record(&tally, input, note_mending);
	for_each_record(&tally, input, add_record);
	subtract_rows(&tally);
	for (uint32_t row = 0; row < cg_table_count(tally.sums); row++) {
		const struct sum *sum = cg_table_value(tally.sums, row);

		CHECK(sum->records > 0 && (sum->rows == 1 || (tally.mended && sum->rows > 1)));
		CHECK(sum->count == 0 && sum->taken == 0);
		for (size_t event = 0; event < profile->event_count; event++)
			CHECK_COST(sum->values[event], 0);
	}
	cg_table_free(tally.sums);
}
