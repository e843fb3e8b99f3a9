#include "cli/repair/metadata.h"

#include "cli/base/allocate.h"

/* Strings are escaped in the metadata, so these line breaks can only end a block. */
#define BLOCK_END "\n};\n"
/* In CTF 2, each fragment starts with this. */
#define RECORD_SEPARATOR '\x1e'

static size_t find_packet(const struct damaged_file *file, size_t off)
{
	const uint32_t magic = CTF_METADATA_MAGIC;
	const unsigned char *found = off < file->size ? memmem(file->bytes + off, file->size - off,
							       &magic, sizeof(magic))
						      : NULL;

	return found ? (size_t)(found - file->bytes) : file->size;
}

/* Joins the text of the packets. A NUL stands for each part that is missing. */
static void unpack(const struct damaged_file *file, struct text *text)
{
	struct ctf_metadata_header header;
	const size_t head = sizeof(header);

	for (size_t off = 0, next; file->size - off >= sizeof(header); off = next) {
		size_t size;

		memcpy(&header, file->bytes + off, sizeof(header));
		next = find_packet(file, off + sizeof(header));
		size = header.content_bits / 8 < next - off ? header.content_bits / 8 : next - off;
		if (size > head)
			text_add_bytes(text, file->bytes + off + head, size - head);
		if (size <= head || header.packet_bits / 8 != next - off)
			text_add_bytes(text, "", 1);
	}
}

static size_t end_of_block(const struct damaged_file *text, size_t off)
{
	const unsigned char *start = text->bytes + off, *end;
	const size_t left = text->size - off;

	if (text->bytes[0] == RECORD_SEPARATOR) {
		end = memchr(start + 1, RECORD_SEPARATOR, left - 1);
		return end ? (size_t)(end - text->bytes) : text->size;
	}
	end = memmem(start, left, BLOCK_END, strlen(BLOCK_END));
	if (!end)
		return text->size;
	off = end - text->bytes + strlen(BLOCK_END);
	return off + (off < text->size && text->bytes[off] == '\n');
}

/* Leaves out each block that zeros have reached into. */
static struct pieces split(const struct damaged_file *text)
{
	struct pieces blocks = {0};

	for (size_t off = 0, end; off < text->size; off = end) {
		size_t size;

		end = end_of_block(text, off);
		size = end - off;
		while (size && !text->bytes[off + size - 1])
			size--;
		if (size && !memchr(text->bytes + off, 0, size))
			APPEND(blocks.items, blocks.count,
			       (struct piece){.off = off, .size = size});
	}
	return blocks;
}

/* Adds those blocks that the reader takes after the ones that are kept already. */
static void keep_sound(struct trial *trial, const struct damaged_file *text,
		       const struct piece *blocks, size_t count, struct piece *kept,
		       size_t *kept_count)
{
	memcpy(kept + *kept_count, blocks, count * sizeof(*blocks));
	if (trial_of_metadata(trial, text, kept, *kept_count + count).opens) {
		*kept_count += count;
	} else if (count > 1 && !trial->has_failed) {
		keep_sound(trial, text, blocks, count / 2, kept, kept_count);
		/* Without the blocks that describe the whole trace, no other will pass. */
		if (*kept_count)
			keep_sound(trial, text, blocks + count / 2, count - count / 2, kept,
				   kept_count);
	}
}

static void keep_blocks(struct trial *trial, const struct damaged_file *text, struct text *result)
{
	struct pieces blocks = split(text);
	struct piece *kept = must(calloc(blocks.count + 1, sizeof(*kept)));
	size_t count = 0;

	if (blocks.count)
		keep_sound(trial, text, blocks.items, blocks.count, kept, &count);
	trial_of_metadata(trial, text, kept, count);
	for (size_t i = 0; i < count; i++)
		text_add_bytes(result, text->bytes + kept[i].off, kept[i].size);
	free(kept);
	free(blocks.items);
}

struct salvaged_metadata metadata_salvage(struct trial *trial, const struct damaged_file *file)
{
	struct salvaged_metadata result = {0};
	struct damaged_file text = *file;
	struct text unpacked = {0};

	if (file->size && !find_packet(file, 0)) {
		unpack(file, &unpacked);
		text.bytes = (const unsigned char *)text_string(&unpacked);
		text.size = unpacked.length;
	}
	result.is_changed =
		!trial_of_metadata(trial, file, &(struct piece){.size = file->size}, 1).opens ||
		memchr(text.bytes, 0, text.size);
	if (result.is_changed)
		keep_blocks(trial, &text, &result.text);
	else
		text_add_bytes(&result.text, text.bytes, text.size);
	text_fini(&unpacked);
	return result;
}
