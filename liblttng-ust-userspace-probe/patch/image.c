/* Finds the extent of functions in an ELF file, stripped or not. */
#include "liblttng-ust-userspace-probe/patch/image.h"

#include <errno.h>
#include <sys/param.h>

#include "common/base/array.h"

/* Pointer encodings and call frame instructions, from the LSB's description of .eh_frame. */
enum {
	ENCODING_FORMAT = 0x0f,
	ENCODING_SIGNED = 0x08,
	ENCODING_BASE = 0x70,
	ENCODING_FROM_HERE = 0x10,
	ENCODING_OMITTED = 0xff,
	ENCODING_OF_INDEX = 0x3b, /* what linkers use: four signed bytes, from the header */
	CFA_ADVANCE = 0x40,
	CFA_ADVANCE_4 = 0x04,
	CFA_USUAL_OPENING_SIZE = 5, /* where the frame is, and where the return address is */
};

/* An object with unwind tables has them for more than this part of its code. */
#define LEAST_SHARE 32

static const uint8_t generated_stub[] = {0x90, 0x90, 0x90, 0x90, 0xc3}; /* nop, four times; ret */

struct cursor {
	const uint8_t *at;
	size_t left;
	uint64_t address;
	bool failed;
};

/* What a CIE says about the entries that refer to it. */
struct common_info {
	uint8_t address_encoding;
	uint8_t handlers_encoding;
	bool is_called;
};

void image_init(struct image *image, const struct probe_binary *binary)
{
	*image = (struct image){.binary = binary,
				.file = binary->file.bytes,
				.file_size = binary->file.size,
				.segments = binary->file.segments,
				.segment_count = binary->file.segment_count,
				.is_relocatable = binary->file.header->e_type == ET_DYN};
}

void image_init_loaded(struct image *image, uintptr_t bias, const Elf64_Phdr *segments,
		       size_t count)
{
	*image = (struct image){.bias = bias, .segments = segments, .segment_count = count};
}

static const uint8_t *segment_bytes(const struct image *image, const Elf64_Phdr *segment)
{
	if (!image->binary)
		return segment->p_flags & PF_R ? (const uint8_t *)(image->bias + segment->p_vaddr)
					       : NULL;
	if (segment->p_offset > image->file_size ||
	    segment->p_filesz > image->file_size - segment->p_offset)
		return NULL;
	return image->file + segment->p_offset;
}

const uint8_t *image_at(const struct image *image, uint64_t address, size_t *size)
{
	for (size_t i = 0; i < image->segment_count; i++) {
		const Elf64_Phdr *segment = &image->segments[i];
		uint64_t offset = address - segment->p_vaddr;

		if (segment->p_type != PT_LOAD || offset >= segment->p_filesz ||
		    !segment_bytes(image, segment))
			continue;
		*size = segment->p_filesz - offset;
		return segment_bytes(image, segment) + offset;
	}
	*size = 0;
	return NULL;
}

static struct cursor cursor_at(const struct image *image, uint64_t address)
{
	struct cursor cursor = {.address = address};

	cursor.at = image_at(image, address, &cursor.left);
	return cursor;
}

/* Splits off the next `size` bytes. */
static struct cursor take(struct cursor *cursor, uint64_t size)
{
	struct cursor part = *cursor;

	if (size > cursor->left || !cursor->at) {
		*cursor = (struct cursor){.failed = true};
		return *cursor;
	}
	part.left = size;
	cursor->at += size;
	cursor->left -= size;
	cursor->address += size;
	return part;
}

static uint64_t read_fixed(struct cursor *cursor, size_t size)
{
	struct cursor part = take(cursor, size);
	uint64_t value = 0;

	for (size_t i = 0; i < part.left; i++)
		value |= (uint64_t)part.at[i] << 8 * i;
	return value;
}

static uint64_t read_leb128(struct cursor *cursor)
{
	uint64_t value = 0, byte = 0x80;

	for (unsigned shift = 0; (byte & 0x80) && shift < 64; shift += 7) {
		byte = read_fixed(cursor, 1);
		value |= (byte & 0x7f) << shift;
	}
	return value;
}

static uint64_t read_pointer(struct cursor *cursor, uint8_t encoding)
{
	static const uint8_t sizes[16] = {[0] = 8, [2] = 2, [3] = 4, [4] = 8, [10] = 2, 4, 8};
	uint64_t here = cursor->address, value;
	unsigned size = sizes[encoding & ENCODING_FORMAT];

	if (encoding == ENCODING_OMITTED)
		return 0;
	cursor->failed |= (encoding & ENCODING_BASE) > ENCODING_FROM_HERE ||
			  (!size && (encoding & ENCODING_FORMAT) != 1);
	value = size ? read_fixed(cursor, size) : read_leb128(cursor);
	if (size && (encoding & ENCODING_SIGNED))
		value = (int64_t)(value << (64 - 8 * size)) >> (64 - 8 * size);
	return value && (encoding & ENCODING_FROM_HERE) ? here + value : value;
}

static struct cursor read_record(struct cursor *section)
{
	return take(section, read_fixed(section, 4));
}

static bool read_common_info(const struct image *image, uint64_t address, struct common_info *info)
{
	struct cursor section = cursor_at(image, address), record = read_record(&section), extra;
	struct cursor letters;

	take(&record, 5);
	letters = record;
	while (read_fixed(&record, 1))
		;
	for (int i = 0; i < 3; i++)
		read_leb128(&record);
	if (read_fixed(&letters, 1) != 'z')
		return false;
	extra = take(&record, read_leb128(&record));
	*info = (struct common_info){.handlers_encoding = ENCODING_OMITTED};
	for (uint64_t letter; (letter = read_fixed(&letters, 1));) {
		if (letter == 'R')
			info->address_encoding = read_fixed(&extra, 1);
		else if (letter == 'L')
			info->handlers_encoding = read_fixed(&extra, 1);
		else if (letter == 'P')
			read_pointer(&extra, read_fixed(&extra, 1));
		else
			return !extra.failed; /* a signal's frame, say, which nothing calls */
	}
	take(&record, CFA_USUAL_OPENING_SIZE);
	info->is_called = !read_fixed(&record, 1);
	return !extra.failed;
}

static bool read_range(const struct image *image, struct cursor record, struct code_range *range)
{
	uint64_t here = record.address, distance = read_fixed(&record, 4), first;
	struct common_info info;
	struct cursor extra;

	if (!distance || !read_common_info(image, here - distance, &info))
		return false;
	range->start = read_pointer(&record, info.address_encoding);
	range->end = range->start + read_pointer(&record, info.address_encoding & ENCODING_FORMAT);
	extra = take(&record, read_leb128(&record));
	range->handlers = read_pointer(&extra, info.handlers_encoding);
	/* A rule that holds before the first instruction means that a frame is already there. */
	first = read_fixed(&record, 1);
	range->is_called = info.is_called && (first <= CFA_ADVANCE_4 || first >> 6 == 1) &&
			   first != CFA_ADVANCE;
	range->has_frame_info = true;
	range->builds_frame = range->is_called && first;
	return !extra.failed && range->end > range->start;
}

static struct cursor segment_of_type(const struct image *image, uint32_t type)
{
	for (size_t i = 0; i < image->segment_count; i++) {
		if (image->segments[i].p_type == type)
			return cursor_at(image, image->segments[i].p_vaddr);
	}
	return (struct cursor){0};
}

uint64_t image_dynamic(const struct image *image, int64_t tag)
{
	struct cursor entries = segment_of_type(image, PT_DYNAMIC);

	for (uint64_t found; (found = read_fixed(&entries, 8)) != DT_NULL;) {
		uint64_t value = read_fixed(&entries, 8);

		if (found == (uint64_t)tag)
			return value;
	}
	return 0;
}

static struct cursor frame_section(const struct image *image)
{
	struct cursor header = segment_of_type(image, PT_GNU_EH_FRAME);
	uint8_t encoding = read_fixed(&header, 4) >> 8;

	return header.failed ? header : cursor_at(image, read_pointer(&header, encoding));
}

/* The sorted list of unwind tables: for each, the start of its code and its own place. */
struct frame_index {
	uint64_t base;
	struct cursor rows;
	size_t count;
};

static struct frame_index frame_index(const struct image *image)
{
	struct cursor header = segment_of_type(image, PT_GNU_EH_FRAME);
	struct frame_index index = {.base = header.address};
	uint32_t encodings = read_fixed(&header, 4);

	read_pointer(&header, encodings >> 8);
	index.count = read_pointer(&header, encodings >> 16);
	index.rows = take(&header, index.count * 8);
	if (encodings >> 24 != ENCODING_OF_INDEX || index.rows.failed)
		index.count = 0;
	return index;
}

static uint64_t index_cell(const struct frame_index *index, size_t row, size_t column)
{
	struct cursor cells = index->rows;

	take(&cells, row * 8 + column * 4);
	return index->base + (int32_t)read_fixed(&cells, 4);
}

static bool index_range(const struct image *image, const struct frame_index *index, size_t row,
			struct code_range *range)
{
	struct cursor section = cursor_at(image, index_cell(index, row, 1));

	return read_range(image, read_record(&section), range);
}

static struct code_range segment_around(const struct image *image, uint64_t address)
{
	for (size_t i = 0; i < image->segment_count; i++) {
		const Elf64_Phdr *segment = &image->segments[i];

		if (segment->p_type == PT_LOAD && address - segment->p_vaddr < segment->p_filesz)
			return (struct code_range){.start = segment->p_vaddr,
						   .end = segment->p_vaddr + segment->p_filesz};
	}
	return (struct code_range){.start = address, .end = address};
}

bool image_lacks_frame_info(const struct image *image, uint64_t address, struct code_range *stretch)
{
	const struct frame_index index = frame_index(image);
	size_t low = 0, high = index.count;
	struct code_range range;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (index_cell(&index, middle, 0) > address)
			high = middle;
		else
			low = middle + 1;
	}
	*stretch = segment_around(image, address);
	if (low && index_range(image, &index, low - 1, &range))
		stretch->start = MAX(stretch->start, range.end);
	if (low < index.count)
		stretch->end = MIN(stretch->end, index_cell(&index, low, 0));
	return address >= stretch->start;
}

/* Start files and the linker's stubs build no frames. A static library may bring a few. */
bool image_has_frame_tables(const struct image *image)
{
	const struct frame_index index = frame_index(image);
	uint64_t code_size = 0, described = 0;
	struct code_range range;

	for (size_t i = 0; i < image->segment_count; i++) {
		if (image->segments[i].p_type == PT_LOAD && (image->segments[i].p_flags & PF_X))
			code_size += image->segments[i].p_filesz;
	}
	for (size_t row = 0; row < index.count && described <= code_size / LEAST_SHARE; row++) {
		if (index_range(image, &index, row, &range) && range.builds_frame)
			described += range.end - range.start;
	}
	return described > code_size / LEAST_SHARE;
}

static int compare_ranges(const void *left, const void *right)
{
	const struct code_range *a = left, *b = right;

	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	if (a->has_frame_info != b->has_frame_info)
		return a->has_frame_info ? -1 : 1;
	return (a->end < b->end) - (a->end > b->end);
}

/* A symbol without a size reaches to whatever comes next. */
static size_t merge_ranges(const struct image *image, struct code_range *ranges, size_t count)
{
	size_t kept = 0, size;

	if (count)
		qsort(ranges, count, sizeof(*ranges), compare_ranges);
	for (size_t i = 0; i < count; i++) {
		struct code_range *last = kept ? &ranges[kept - 1] : NULL;

		if (!image_at(image, ranges[i].start, &size))
			continue;
		ranges[i].end = ranges[i].start + MIN(size, ranges[i].end - ranges[i].start);
		if (last && (ranges[i].start < last->end || ranges[i].start == last->start))
			last->end = MAX(last->end, ranges[i].end);
		else
			ranges[kept++] = ranges[i];
	}
	for (size_t i = 0; i < kept; i++) {
		if (ranges[i].end != ranges[i].start)
			continue;
		image_at(image, ranges[i].start, &size);
		ranges[i].end = MIN(ranges[i].start + size,
				    i + 1 < kept ? ranges[i + 1].start : UINT64_MAX);
	}
	return kept;
}

/* Libraries that define SDT sites at run time generate this code, with nothing to describe it. */
static bool is_generated_stub(const struct image *image, uint64_t address)
{
	size_t size;
	const uint8_t *code = image_at(image, address, &size);

	return size >= sizeof(generated_stub) &&
	       !memcmp(code, generated_stub, sizeof(generated_stub));
}

static bool add_range(struct code_range **ranges, size_t *count, uint64_t start, uint64_t size)
{
	if (!ARRAY_GROW(*ranges, *count))
		return false;
	(*ranges)[(*count)++] =
		(struct code_range){.start = start, .end = start + size, .is_called = true};
	return true;
}

int image_ranges(const struct image *image, struct code_range **ranges, size_t *count)
{
	struct cursor section = frame_section(image), record;

	*ranges = NULL;
	*count = 0;
	while ((record = read_record(&section)).left) {
		if (!ARRAY_GROW(*ranges, *count))
			return -ENOMEM;
		*count += read_range(image, record, &(*ranges)[*count]);
	}
	for (size_t i = 0; i < image->binary->function_count; i++) {
		const struct probe_function *function = &image->binary->functions[i];

		if (!add_range(ranges, count, function->address, function->size))
			return -ENOMEM;
	}
	for (size_t i = 0; i < image->binary->site_count; i++) {
		uint64_t address = image->binary->sites[i].address;

		if (is_generated_stub(image, address) &&
		    !add_range(ranges, count, address, sizeof(generated_stub)))
			return -ENOMEM;
	}
	*count = merge_ranges(image, *ranges, *count);
	return 0;
}

void image_exports(const struct image *image, void (*visit)(void *context, uint64_t address),
		   void *context)
{
	const struct elf_file *file = &image->binary->file;
	Elf64_Sym symbol;

	for (const Elf64_Shdr *section = file->sections;
	     section < file->sections + file->section_count; section++) {
		for (size_t i = 0;
		     section->sh_type == SHT_DYNSYM && elf_file_symbol(file, section, i, &symbol);
		     i++)
			visit(context, symbol.st_value);
	}
}

bool image_landing_pads(const struct image *image, const struct code_range *range,
			void (*visit)(void *context, uint64_t address), void *context)
{
	struct cursor header = cursor_at(image, range->handlers), table;
	uint8_t encoding;

	if (!range->handlers)
		return true;
	if (read_fixed(&header, 1) != ENCODING_OMITTED)
		return false;
	if (read_fixed(&header, 1) != ENCODING_OMITTED)
		read_leb128(&header);
	encoding = read_fixed(&header, 1);
	table = take(&header, read_leb128(&header));
	while (table.left) {
		uint64_t pad;

		read_pointer(&table, encoding);
		read_pointer(&table, encoding);
		pad = read_pointer(&table, encoding);
		read_leb128(&table);
		if (pad)
			visit(context, range->start + pad);
	}
	return !table.failed;
}
