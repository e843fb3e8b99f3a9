/* The call tree as folded stacks, or as a flame graph. */
#include "cli/analysis/profile.h"
#include "cli/base/figure.h"
#include "cli/base/message.h"
#include "cli/base/status.h"
#include "cli/report/doubts.h"
#include "cli/report/export.h"
#include "cli/report/flame.h"
#include "cli/report/tree.h"

/* A picture travels without its messages, so it says what it lacks itself. */
static void draw(struct text *out, const struct pairing *pairing, struct call *root)
{
	const uint64_t count = pairing->fates[SPAN_PAIRED];
	const struct catalog *catalog = pairing->setup.catalog;
	struct text caption = {0};

	if (catalog->channel_count == 1 && catalog->channels[0]->program)
		text_printf(&caption, "%s: ", catalog->channels[0]->program);
	text_add_duration(&caption, root->total_ns);
	text_printf(&caption, " in %s span%s", grouped(count).text, plural(count));
	if (pairing->has_losses || catalog_lacks_events(catalog))
		text_add(&caption, " of an incomplete trace");
	text_add(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
	flame_draw(out, root, text_string(&caption));
	text_fini(&caption);
}

int export_stacks(const struct query *options, struct reader *reader, struct output *output)
{
	struct profile profile;
	const bool valid = profile_init(&profile, options, reader_catalog(reader), NULL);
	struct call *root;

	if (valid) {
		profile_read(&profile, reader);
		root = calls_root(&profile.calls, NULL);
		if (options->export_format == EXPORT_SVG) {
			draw(&output->text, &profile.pairing, root);
		} else {
			calls_sort(root, NULL);
			tree_print_folded(output, root);
		}
		doubts_warn(&profile.pairing, &profile.calls);
		if (!root->children)
			cli_message("no span was selected, so there are no stacks");
	}
	profile_fini(&profile);
	return valid ? CLI_OK : CLI_USAGE;
}
