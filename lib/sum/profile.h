/* The inside of a profile: add.c sums it, callees.c mends it, and merge.c writes it. */
#ifndef CG_PROFILE_H
#define CG_PROFILE_H

#include "base/table.h"

/* Records of some kinds, summed where they agree in what `by` names. */
struct cg_details {
	uint32_t kinds, by;
	size_t event_count;
	struct cg_table *table;
	cg_function *callee_of; /* for each function, the one that calls to it reach; or NULL */
};

/* Comparisons and source views keep these details, so some code is compiled for them alone. */
enum {
	CG_LINE_DETAIL_KINDS = CG_BIT(CG_SELF) | CG_BIT(CG_CALL),
	CG_LINE_DETAIL_BY = CG_BY_SOURCE_FILE | CG_BIT(CG_LINE)
};

struct cg_line_detail {
	cg_function function;
	cg_name source_file;
	cg_function target;
	enum cg_kind kind;
};

static inline bool cg_details_are_by_line(const struct cg_details *details)
{
	return details->kinds == CG_LINE_DETAIL_KINDS && details->by == CG_LINE_DETAIL_BY;
}

bool cg_details_init(struct cg_details *details, uint32_t kinds, uint32_t by, size_t event_count);
/* Adds the record's counts, and returns the detail's costs for the caller to add to. */
cg_cost *cg_details_count(struct cg_details *details, const struct cg_record *record);
/* The same for details that are by line, with no record. */
cg_cost *cg_details_count_line(struct cg_details *details, struct cg_line_detail detail,
                               uint64_t line, uint64_t calls);
bool cg_details_add(struct cg_details *details, const struct cg_record *record,
                    const cg_cost *values);
struct cg_record cg_details_get(const struct cg_details *details, uint32_t row);

struct cg_arcs {
	struct cg_table *table; /* struct cg_arc to a row of costs */
	struct cg_array calls;
};

bool cg_arcs_init(struct cg_arcs *arcs, size_t event_count);
void cg_arcs_free(struct cg_arcs *arcs);

/* Adds the calls, and returns the arc's costs for the caller to add to. */
HOT_INLINE cg_cost *cg_arcs_add(struct cg_arcs *arcs, struct cg_arc arc, cg_cost calls)
{
	const uint32_t row = cg_table_add_sized(arcs->table, &arc, sizeof arc);

	if (row == CG_NONE || (row == arcs->calls.count && !cg_array_push(&arcs->calls, sizeof calls)))
		return NULL;
	((cg_cost *)arcs->calls.items)[row] += calls;
	return cg_table_row(arcs->table, row);
}

/* A mark in `presence` while the profile is being read. */
enum { CG_WAS_LATEST = 128 };

struct cg_sums {
	struct cg_profile profile; /* first, so that either pointer gives the other */
	struct cg_profile_options options;
	struct cg_events *events;
	struct cg_array presence, self, total;
	uint8_t columns[CG_MAX_EVENTS]; /* of the chosen events in this part */
	bool part_has_stacks;
	cg_function latest; /* to have a record */
	uint32_t returns;   /* to a function that had been the latest before */
	struct cg_arcs arcs;
	struct cg_details details;
	struct cg_table *header_values; /* the name of a header to that of its value, or CG_NONE */
	struct cg_array headers;
	bool from_callgrind, all_from_xdebug, any_stacks;
};

/* Gives `presence` and `self` a row for each function so far, and more. */
bool cg_cover_functions(struct cg_sums *sums);
/* At the start of a part: has the reader add what it can to the sums, and yield only the rest. */
void cg_take_drafts(struct cg_sums *sums, struct cg_reader *reader);
bool cg_add_record(struct cg_sums *sums, const struct cg_record *record, struct cg_error *error);

/* Points calls at the right function where a producer names callees only in part. */
bool cg_mend_callees(struct cg_sums *sums);

/* Remembers the part's headers that describe a whole profile; then lists the undisputed ones. */
bool cg_note_headers(struct cg_sums *sums, const struct cg_part *part);
bool cg_list_headers(struct cg_sums *sums);

#endif
