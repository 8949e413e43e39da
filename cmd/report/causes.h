/* Prints the causes of a comparison, in each of its formats. */
#ifndef REPORT_CAUSES_H
#define REPORT_CAUSES_H

#include "print/json.h"
#include "report/markdown.h"
#include "view/causes.h"

/* These three take what causes_to_show chose, and write nothing if that is none. */
void causes_text(struct out *out, const struct comparison *comparison, struct causes shown);
/* How many lines causes_text will write. */
size_t causes_text_lines(const struct out *out, const struct comparison *comparison,
                         struct causes shown);
void causes_markdown(struct page *page, const struct comparison *comparison, struct causes shown);

/* The key "causes", with all of them. */
void causes_json(struct json *json, const struct comparison *comparison);

#endif
