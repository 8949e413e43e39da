/* Words and figures for pictures. */
#include "graph.h"

enum { TITLE_WIDTH = 80 };

char *label_of(struct cg_text name)
{
	return printable(name.size ? name : cg_text_of("[unknown]"));
}

static const char *escape_of(char c)
{
	switch (c) {
	case '&':
		return "&amp;";
	case '<':
		return "&lt;";
	case '>':
		return "&gt;";
	case '"':
		return "&quot;";
	default:
		return "\\\\";
	}
}

static void out_escaped(struct out *out, const char *text, const char *special)
{
	while (*text) {
		const size_t plain = strcspn(text, special);

		out_bytes(out, text, plain);
		text += plain;
		if (*text)
			out_string(out, escape_of(*text++));
	}
}

void out_xml(struct out *out, const char *text)
{
	out_escaped(out, text, "&<>");
}

void out_dot(struct out *out, const char *text)
{
	out_escaped(out, text, "&<>\"\\");
}

void out_grouped(struct out *out, cg_cost value)
{
	char text[GROUPED_SIZE];

	out_bytes(out, text, format_grouped(text, value, false));
}

const char *format_share(char text[FIGURE_SIZE], cg_cost part, cg_cost whole)
{
	if (whole == 0)
		return "-";
	memcpy(text + cg_format_percent(text, part, whole), "%", sizeof "%");
	return text;
}

struct cg_text header_of(const struct cg_profile *profile, const char *key)
{
	for (size_t i = 0; i < profile->header_count; i++)
		if (cg_text_is(profile->headers[i].key, key))
			return profile->headers[i].value;
	return cg_text_of("");
}

char *title_of(const struct request *request)
{
	if (request->title)
		return label_of(cg_text_of(request->title));

	const struct cg_text command = cg_text_trim(header_of(request->profile, "cmd"));
	char *title = printable(command.size ? command : cg_text_of("Profile"));
	shorten_text(title, TITLE_WIDTH);
	return title;
}

char *event_of(const struct request *request)
{
	return printable(cg_name_text(request->cli->names, request->profile->events[0]));
}
