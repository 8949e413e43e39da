/* Words, figures and colours for pictures. */
#include "graph.h"
#include "view/wording.h"

enum { TITLE_WIDTH = 80 };

char *label_of(struct cg_text name)
{
	return printable(name.size ? name : cg_text_of("[unknown]"));
}

static const char *escape_of(char c, const char *backslash)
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
		return backslash;
	}
}

static void out_escaped(struct out *out, const char *text, const char *special,
                        const char *backslash)
{
	while (*text) {
		const size_t plain = strcspn(text, special);

		out_bytes(out, text, plain);
		text += plain;
		if (*text)
			out_string(out, escape_of(*text++, backslash));
	}
}

void out_xml(struct out *out, const char *text)
{
	out_escaped(out, text, "&<>", "\\");
}

void out_dot(struct out *out, const char *text)
{
	out_escaped(out, text, "&<>\"\\", "\\\\");
}

/* Graphviz undoes the escapes of a tooltip twice, and takes \N or \G for a name each time. */
void out_dot_tooltip(struct out *out, const char *text)
{
	out_escaped(out, text, "&<>\"\\", "\\\\\\\\");
}

void out_grouped(struct out *out, cg_cost value, bool plus)
{
	char text[GROUPED_SIZE];

	out_bytes(out, text, format_grouped(text, value, plus));
}

const char *format_share(char text[FIGURE_SIZE], cg_cost part, cg_cost whole)
{
	if (whole == 0)
		return "-";
	memcpy(text + cg_format_percent(text, part, whole), "%", sizeof "%");
	return text;
}

const char *change_of(const struct request *request, const cg_cost costs[SIDES])
{
	return costs[AFTER] == 0 && costs[BEFORE] != 0
	           ? "gone"
	           : signed_percent(request->pool, costs[BEFORE], costs[AFTER]);
}

void out_costs(const struct request *request, const cg_cost costs[SIDES],
               void (*escape)(struct out *out, const char *text))
{
	struct out *out = request->out;

	if (compares(request)) {
		out_grouped(out, costs[BEFORE], false);
		out_string(out, " &#8594; ");
	}
	out_grouped(out, costs[AFTER], false);
	out_char(out, ' ');
	escape(out, request->event);
	if (compares(request)) {
		out_string(out, ", ");
		out_grouped(out, costs[AFTER] - costs[BEFORE], true);
		out_format(out, " (%s)", change_of(request, costs));
	}
}

char *title_of(const struct request *request)
{
	if (request->title)
		return label_of(cg_text_of(request->title));

	const char *header = cg_profile_header(request->sheets[AFTER].graph->profile, "cmd", "");
	const struct cg_text command = cg_text_trim(cg_text_of(header ? header : ""));
	char *title = printable(command.size ? command : cg_text_of("Profile"));
	shorten_text(title, TITLE_WIDTH);
	return title;
}

/* Colours */

#define DARK "#1d1d1f"
#define LIGHT "#ffffff"
#define GREY \
	{ \
		0, "#eef2f7", "#8492a6", DARK, "1" \
	}

static const struct shade *choose(const struct shade *shades, cg_cost part, cg_cost whole)
{
	const cg_cost share = whole ? cg_scale(cg_magnitude(part), 1000, cg_magnitude(whole)) : 0;

	while (share < shades->from)
		shades++;
	return shades;
}

const struct shade *shade_of_cost(cg_cost cost, cg_cost whole)
{
	static const struct shade shades[] = {
		{500, "#c62f25", "#9c1f17", LIGHT, "4.5"}, {250, "#f58549", "#cf5518", DARK, "3.5"},
		{100, "#fdb768", "#d98324", DARK, "2.6"},  {50, "#fedd94", "#c4992f", DARK, "1.9"},
		{20, "#fff3c9", "#ab9a5c", DARK, "1.4"},   GREY,
	};

	return choose(shades, cost, whole);
}

const struct shade *shade_of_change(cg_cost change, cg_cost whole)
{
	static const struct shade rises[] = {
		{500, "#ee6a5f", "#b3261e", DARK, "4"},
		{200, "#f5948b", "#cf4a40", DARK, "3"},
		{50, "#fabdb7", "#d9776e", DARK, "2"},
		{10, "#fde0dd", "#c99a95", DARK, "1.4"},
		GREY,
	};
	static const struct shade falls[] = {
		{500, "#5f9be6", "#1b57a6", DARK, "4"},
		{200, "#8bb7ee", "#3c76c2", DARK, "3"},
		{50, "#b5d2f5", "#6b99d4", DARK, "2"},
		{10, "#d7e7fb", "#8fabcf", DARK, "1.4"},
		GREY,
	};

	return choose(change > 0 ? rises : falls, change, whole);
}
