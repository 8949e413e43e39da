/*
 * A streaming JSON writer that has no way to write a bare number. A key is plain ASCII, or NULL
 * inside an array and after json_name_key.
 */
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include "print/out.h"

struct json {
	struct out *out;
	const struct cg_names *names;
	bool follows; /* the next item needs a comma */
};

/* Opens a document whose format is "TOOL/1"; json_end closes it. */
struct json json_begin(struct out *out, const struct cg_names *names, const char *tool);
void json_end(struct json *json);

/* Writes the comma and the key, and returns room for a number and its quotes after them. */
OUT_INLINE char *json_room(struct json *json, const char *key)
{
	const size_t size = key ? strlen(key) : 0;
	char *at = out_room(json->out, size + 2 * (size_t)CG_NUMBER_SIZE);

	*at = ',';
	at += json->follows;
	json->follows = true;
	if (!key)
		return at;
	*at++ = '"';
	return mempcpy(mempcpy(at, key, size), "\":", 2);
}

static inline void json_key(struct json *json, const char *key)
{
	json->out->at = json_room(json, key);
}

/* `bracket` is { or [, and then } or ]. */
static inline void json_open(struct json *json, const char *key, char bracket)
{
	json_key(json, key);
	out_char(json->out, bracket);
	json->follows = false;
}

static inline void json_close(struct json *json, char bracket)
{
	out_char(json->out, bracket);
	json->follows = true;
}

/* Opens an object in an array, on a line of its own. */
static inline void json_open_row(struct json *json)
{
	json_key(json, NULL);
	out_string(json->out, "\n{");
	json->follows = false;
}

OUT_INLINE void json_text(struct json *json, const char *key, struct cg_text text)
{
	char *at = json_room(json, key);

	*at = '"';
	json->out->at = at + 1;
	out_json_text(json->out, text);
	out_char(json->out, '"');
}

static inline void json_string(struct json *json, const char *key, const char *string)
{
	json_text(json, key, (struct cg_text){string, strlen(string)});
}

OUT_INLINE void json_name(struct json *json, const char *key, cg_name name)
{
	json_text(json, key, cg_name_text(json->names, name));
}

OUT_INLINE void json_number(struct json *json, const char *key, cg_cost value)
{
	char *at = json_room(json, key);

	*at++ = '"';
	at = put_cost(at, value);
	*at++ = '"';
	json->out->at = at;
}

void json_bool(struct json *json, const char *key, bool value);
void json_null(struct json *json, const char *key);
/* null when the whole is 0. */
void json_percent(struct json *json, const char *key, cg_cost part, cg_cost whole);
/* Makes a name the key of the next item. */
void json_name_key(struct json *json, cg_name name);
void json_names(struct json *json, const char *key, const cg_name *names, size_t count);
/* An object keyed by event. */
void json_costs(struct json *json, const char *key, const cg_name *events, size_t count,
                const cg_cost *costs);
/* An object of the positions in the mask. */
void json_positions(struct json *json, const char *key, uint32_t mask, const uint64_t *positions);
/* The keys object, file and function: in the open object, or in one of their own under `key`. */
void json_identity(struct json *json, cg_function function);
void json_function(struct json *json, const char *key, cg_function function);
/* "repeated", "wrapped" and "capped", for those of a graph's flags that are set. */
void json_cost_flags(struct json *json, uint32_t flags);

#endif
