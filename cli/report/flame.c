#include "cli/report/flame.h"

#include <ctype.h>
#include <inttypes.h>

#include "cli/base/figure.h"

#define WIDTH 1200
#define ROW_HEIGHT 20
#define CAPTION_HEIGHT 36
#define MARGIN 12
#define CHARACTER_WIDTH 7.3
#define LABEL_INSET 4
#define SHARED_START 4

/* The narrowest frames are left out, until the picture is within these limits. */
#define MAX_FRAMES 6000
#define FINEST_SHARE 1e-5
/* A picture that cannot be zoomed needs nothing narrower than half a pixel. */
#define VISIBLE_SHARE (0.5 / WIDTH)
/* Up to this many frames, it has even those. */
#define FEW_FRAMES 100
#define MAX_NAME_LENGTH 300

struct flame {
	struct text *out;
	double scale; /* pixels for each nanosecond */
	int64_t least_ns;
	size_t frame_count;
	size_t row_count;
	size_t bottom;
};

static void measure(struct flame *flame, const struct call *parent, size_t row)
{
	flame->frame_count++;
	if (row >= flame->row_count)
		flame->row_count = row + 1;
	for (const struct call *call = parent->children; call; call = call->next) {
		if (call->total_ns >= flame->least_ns)
			measure(flame, call, row + 1);
	}
}

/* Adds at most `limit` characters. */
static void add_name(struct flame *flame, const char *name, size_t limit)
{
	size_t length = 0, count = 0;

	for (; name[length] && count <= limit; length++)
		count += (name[length] & 0xc0) != 0x80;
	if (count <= limit) {
		text_add_escaped(flame->out, name, ESCAPE_XML);
		return;
	}
	for (; count >= limit; count -= (name[length] & 0xc0) != 0x80)
		length--;
	text_add_escaped_bytes(flame->out, name, length, ESCAPE_XML);
	text_add(flame->out, "&#8230;");
}

/* A name keeps its warm colour from one picture to the next. */
static void add_colour(struct text *out, const struct call *call)
{
	const uint64_t bits = call->kind ? table_hash_text(0, call->kind->name) : 0;
	const unsigned int warmth = bits >> 8 & 0x3f, light = bits >> 16 & 0x1f;

	if (call->kind)
		text_printf(out, "#%02x%02x%02x", 240 + light / 2, 150 + warmth + light / 2,
			    95 + light + warmth / 3);
	else
		text_add(out, "#d5d9df");
}

/* Every probe's name starts alike, which a narrow frame has no room for. */
static const char *label_of(const char *name)
{
	return !strncmp(name, "probe:", strlen("probe:")) ? name + strlen("probe:") : name;
}

/* A label that is too long drops the words that its caller's starts with too. So does page.js. */
static void add_label(struct flame *flame, const char *label, const char *callers, size_t limit)
{
	const bool is_long = strlen(label) > limit;
	size_t shared = 0;

	for (size_t i = 1; is_long && label[i] && label[i - 1] == callers[i - 1]; i++) {
		if (i >= SHARED_START &&
		    (isupper((unsigned char)label[i]) || strchr("_:", label[i - 1])))
			shared = i;
	}
	text_add(flame->out, shared ? "&#8230;" : "");
	add_name(flame, label + shared, limit - (shared > 0));
}

static void draw_frame(struct flame *flame, const struct call *call, const char *caller, size_t row,
		       double left)
{
	const double width = (double)call->total_ns * flame->scale;
	const double room = (width - 2 * LABEL_INSET) / CHARACTER_WIDTH;
	const size_t top = flame->bottom - (row + 1) * ROW_HEIGHT;
	const char *name = call->kind ? call->kind->name : "all";
	struct text *out = flame->out;

	text_add(out, "<g><title>");
	add_name(flame, name, MAX_NAME_LENGTH);
	text_add(out, "\n");
	text_add_duration(out, call->total_ns);
	text_printf(out, " in all (%.2f%%)", 100 * width / WIDTH);
	if (call->kind) {
		text_add(out, ", ");
		text_add_duration(out, call->self_ns);
		text_printf(out, " self, %s call%s", grouped(call->count).text,
			    plural(call->count));
	}
	text_printf(out, "</title><rect x=\"%.5f\" y=\"%zu\" width=\"%.5f\" height=\"%d\" fill=\"",
		    left, top, width, ROW_HEIGHT - 1);
	add_colour(out, call);
	text_printf(out, "\"/><text x=\"%.1f\" y=\"%zu\">", left + LABEL_INSET,
		    top + ROW_HEIGHT - 6);
	if (room >= 4)
		add_label(flame, label_of(name), label_of(caller), (size_t)room);
	text_add(out, "</text></g>\n");
	for (const struct call *child = call->children; child; child = child->next) {
		if (child->total_ns >= flame->least_ns)
			draw_frame(flame, child, name, row + 1, left);
		left += (double)child->total_ns * flame->scale;
	}
}

/* Returns how many frames are at least that long. */
static size_t leave_out(struct flame *flame, const struct call *root, double least_ns)
{
	flame->frame_count = flame->row_count = 0;
	flame->least_ns = (int64_t)least_ns;
	measure(flame, root, 0);
	return flame->frame_count;
}

void flame_draw(struct text *out, struct call *root, const char *caption)
{
	struct flame flame = {.out = out,
			      .scale = root->total_ns > 0 ? WIDTH / (double)root->total_ns : 0};
	const int margin = caption ? MARGIN : 0;
	double least_ns = (double)root->total_ns * (caption ? VISIBLE_SHARE : FINEST_SHARE) + 1;

	calls_sort(root, NULL);
	if (leave_out(&flame, root, 0) > FEW_FRAMES) {
		while (leave_out(&flame, root, least_ns) > MAX_FRAMES)
			least_ns *= 1.5;
	}
	flame.bottom = flame.row_count * ROW_HEIGHT + (caption ? CAPTION_HEIGHT : 0);
	text_printf(out,
		    "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%zu\" "
		    "viewBox=\"%d 0 %d %zu\" font-family=\"ui-monospace, 'DejaVu Sans Mono', "
		    "monospace\" font-size=\"12\" fill=\"#1c2128\">\n"
		    "<style>svg g rect { stroke: #fff; stroke-width: 0.5 }</style>\n"
		    "<rect x=\"%d\" width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
		    WIDTH + 2 * margin, flame.bottom + margin, -margin, WIDTH + 2 * margin,
		    flame.bottom + margin, -margin);
	if (caption) {
		text_printf(out, "<text y=\"%d\" font-size=\"14\" font-weight=\"bold\">",
			    2 * MARGIN);
		text_add_escaped(out, caption, ESCAPE_XML);
		text_add(out, "</text>\n");
	}
	draw_frame(&flame, root, "", 0, 0);
	text_add(out, "</svg>\n");
}
