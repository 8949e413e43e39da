#ifndef INSPECT_H
#define INSPECT_H

#include "cli/stream.h"
#include "print/json.h"
#include "print/table.h"

/* records.c */

void json_record(struct json *json, const struct cg_part *part, const struct cg_record *record);
struct table *start_record_table(struct out *out, const struct cg_names *names);
void put_record(struct table *table, const struct cli *cli, const struct cg_part *part,
                const struct cg_record *record, size_t width);

/* parts.c. `counts` holds the number of records of each kind. */

void json_part(struct json *json, const struct cg_part *part, const uint64_t *counts);
void print_part(struct out *out, const struct cg_names *names, const struct cg_part *part,
                const uint64_t *counts);

#endif
