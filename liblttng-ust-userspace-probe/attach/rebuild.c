#include "liblttng-ust-userspace-probe/attach/rebuild.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common/base/loaded.h"

#define STRINGS_IDX 1

/* The empty one, the strings, the symbols and the relocations. A segment may add one more. */
#define FIXED_SECTIONS 4

/* Bytes keep their offsets in the file. The section headers follow them. */
struct copy {
	struct dl_phdr_info object;
	int fd;
	uint8_t *bytes;
	Elf64_Shdr *sections;
	size_t section_count;
	int error;
};

/* Through the kernel, since the program may have made some of its pages unreadable. */
static void copy_bytes(struct copy *copy, uintptr_t address, size_t size)
{
	const ssize_t copied = pwrite(copy->fd, (const void *)address, size,
				      loaded_file_offset(&copy->object, address, size));

	if ((size_t)copied != size)
		copy->error = copied < 0 ? -errno : -EFAULT;
}

static void add_section(struct copy *copy, uint32_t type, uintptr_t address, size_t size)
{
	const off_t off = loaded_file_offset(&copy->object, address, size);

	if (off < 0)
		return;
	copy_bytes(copy, address, size);
	copy->sections[copy->section_count++] =
		(Elf64_Shdr){.sh_type = type,
			     .sh_flags = SHF_ALLOC,
			     .sh_addr = address - copy->object.dlpi_addr,
			     .sh_offset = off,
			     .sh_size = size,
			     .sh_link = STRINGS_IDX};
}

static void add_table(struct copy *copy, uint32_t type, int64_t tag, size_t size)
{
	add_section(copy, type, (uintptr_t)loaded_table(&copy->object, tag), size);
}

/* Only the hash tables tell. The chain that starts last ends with the last symbol. */
static size_t count_symbols(const struct dl_phdr_info *object)
{
	const struct gnu_hash *table = loaded_table(object, DT_GNU_HASH);
	const uint32_t *older = loaded_table(object, DT_HASH);
	size_t last = 0;

	if (!table)
		return older ? older[1] : 0;
	for (size_t i = 0; i < table->bucket_count; i++)
		last = MAX(last, gnu_hash_buckets(table)[i]);
	if (!last)
		return table->first_symbol;
	while (gnu_hash_next(table, last))
		last++;
	return last + 1;
}

/* Whatever looks like an address in the object is taken for one that the loader relocated. */
static void undo_relocations(const struct copy *copy, const Elf64_Phdr *segment)
{
	for (uint64_t off = roundup(segment->p_offset, sizeof(uint64_t));
	     off + sizeof(uint64_t) <= segment->p_offset + segment->p_filesz;
	     off += sizeof(uint64_t)) {
		uint64_t *word = (uint64_t *)(copy->bytes + off);

		if (loaded_holds(&copy->object, *word, 1, 0))
			*word -= copy->object.dlpi_addr;
	}
}

static void add_segment(struct copy *copy, const Elf64_Phdr *segment, bool needs_code)
{
	const uintptr_t address = copy->object.dlpi_addr + segment->p_vaddr;

	if (segment->p_type == PT_NOTE || segment->p_type == PT_DYNAMIC)
		add_section(copy, segment->p_type == PT_NOTE ? SHT_NOTE : SHT_DYNAMIC, address,
			    segment->p_filesz);
	if (segment->p_type != PT_LOAD)
		return;
	if (!needs_code && !segment->p_offset)
		copy_bytes(copy, address, MIN(segment->p_filesz, (size_t)getpagesize()));
	/* Data is searched for addresses of code. Unless those are fixed, it must be writable. */
	else if (needs_code && ((segment->p_flags & PF_W) || !copy->object.dlpi_addr))
		add_section(copy, SHT_PROGBITS, address, segment->p_filesz);
	else if (needs_code)
		copy_bytes(copy, address, segment->p_filesz);
}

static void undo_edit(const struct copy *copy, const struct edit *edit)
{
	const off_t off = loaded_file_offset(&copy->object, edit->address, edit->size);

	if (edit->claim.is_held && off >= 0)
		memcpy(copy->bytes + off, edit->before, edit->size);
}

static void undo_patches(const struct copy *copy, const struct patch *patch)
{
	for (; patch; patch = patch->next) {
		undo_edit(copy, &patch->site);
		undo_edit(copy, &patch->relay);
	}
}

static void fill(struct copy *copy, const struct object *object, bool needs_code)
{
	Elf64_Ehdr *header = (Elf64_Ehdr *)copy->bytes;

	add_table(copy, SHT_STRTAB, DT_STRTAB, loaded_dynamic(&copy->object, DT_STRSZ));
	add_table(copy, SHT_DYNSYM, DT_SYMTAB, count_symbols(&copy->object) * sizeof(Elf64_Sym));
	if (needs_code)
		add_table(copy, SHT_RELA, DT_RELA, loaded_dynamic(&copy->object, DT_RELASZ));
	for (size_t i = 0; i < object->segment_count; i++)
		add_segment(copy, &object->segments[i], needs_code);
	for (size_t i = 0; needs_code && i < object->segment_count; i++) {
		if (object->segments[i].p_type == PT_LOAD && (object->segments[i].p_flags & PF_W))
			undo_relocations(copy, &object->segments[i]);
	}
	undo_patches(copy, object->patches);
	undo_patches(copy, object->spares);
	header->e_shoff = (uint8_t *)copy->sections - copy->bytes;
	header->e_shnum = copy->section_count;
	header->e_shstrndx = SHN_UNDEF;
}

int rebuild_file(const struct object *object, bool needs_code)
{
	struct copy copy = {.object = object_info(object), .section_count = 1};
	size_t end = sizeof(Elf64_Ehdr), size;
	struct rlimit limit;

	for (size_t i = 0; i < object->segment_count; i++) {
		if (object->segments[i].p_type == PT_LOAD)
			end = MAX(end, object->segments[i].p_offset + object->segments[i].p_filesz);
	}
	end = roundup(end, sizeof(uint64_t));
	size = end + (FIXED_SECTIONS + object->segment_count) * sizeof(Elf64_Shdr);
	/* Past its limit, the program would get SIGXFSZ. */
	if (!getrlimit(RLIMIT_FSIZE, &limit) && size > limit.rlim_cur)
		return -EFBIG;
	copy.fd = memfd_create("lttng-ust-rebuilt", MFD_CLOEXEC);
	if (copy.fd < 0)
		return -errno;
	copy.bytes = ftruncate(copy.fd, (off_t)size)
			     ? MAP_FAILED
			     : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, copy.fd, 0);
	if (copy.bytes == MAP_FAILED) {
		copy.error = -errno;
	} else {
		copy.sections = (Elf64_Shdr *)(copy.bytes + end);
		fill(&copy, object, needs_code);
		munmap(copy.bytes, size);
	}
	if (copy.error)
		close(copy.fd);
	return copy.error ?: copy.fd;
}
