/* What each processor provides. */
#ifndef PROBE_PATCH_ARCH_H
#define PROBE_PATCH_ARCH_H

#include "binary/binary.h"
#include "binary/spec.h"
#include "liblttng-ust-userspace-probe/patch/image.h"

#ifdef __x86_64__
#include "liblttng-ust-userspace-probe/processor/x86_64.h"
#else
#include "liblttng-ust-userspace-probe/processor/unsupported.h"
#endif

#define ARCH_MAX_PATCH 8
#define ARCH_NO_REGISTER 0xff

enum operand_kind {
	OPERAND_VALUE,  /* base + index * scale + offset, shifted right by `shift` */
	OPERAND_MEMORY, /* what that sum points at */
	OPERAND_VECTOR, /* the low half of the vector register `base` */
};

/* Where an argument is. It has no padding, so memcmp() compares two. */
struct operand {
	uint64_t offset;
	uint8_t kind; /* enum operand_kind */
	uint8_t base;
	uint8_t index;
	uint8_t scale;
	uint8_t shift;
	bool is_thread_local; /* add the thread pointer */
	struct probe_type type;
};

enum symbol_use {
	SYMBOL_ADDRESS,
	SYMBOL_FROM_THREAD_POINTER,
	SYMBOL_FROM_THREAD_BLOCK,
};

struct symbol_resolver {
	int (*resolve)(const struct symbol_resolver *self, const char *name, enum symbol_use use,
		       uint64_t *value, struct probe_problem *problem);
	bool is_usual; /* the operands are known to be in the assembler's usual syntax */
};

/* Whether a site's operands show that. Some look the same in either syntax. */
bool arch_operands_are_usual(const char *operands);

/* Parses one operand of an SDT note, and moves *text past it even on failure. */
int arch_operand_parse(const char **text, const struct symbol_resolver *resolver,
		       struct operand *operand, struct probe_problem *problem) MUST_CHECK;

/* Where the calling convention puts a function's arguments, and its result. */
void arch_argument_operands(const struct probe_field *fields, unsigned count,
			    struct operand *operands);
struct operand arch_result_operand(struct probe_type type);

/* A register by its number in DWARF, without a type. Any other number gives the constant 0. */
struct operand arch_dwarf_operand(unsigned number);

/* What is known about one file's code. It borrows the binary. NULL when memory ran out. */
struct arch_code *arch_code_create(const struct probe_binary *binary);
void arch_code_destroy(struct arch_code *code);

/* By its symbol or its unwind table; without either, by something that leads there. */
bool arch_code_starts_function(struct arch_code *code, uint64_t address);

/* False when the stack holds no return address as the code at this file address starts. */
bool arch_code_is_called(const struct arch_code *code, uint64_t address);

/* Answers for the function in another object that an entry of this code's GOT leads to. */
struct import_judge {
	bool (*reads_return_address)(struct import_judge *self, const struct arch_code *code,
				     uint64_t entry);
};

/* Whether the function, or one that it ends by jumping to, looks at its return address. */
bool arch_code_reads_return_address(struct arch_code *code, uint64_t address,
				    struct import_judge *judge);

/* Gives away the return addresses that the file lists in a table, as OCaml's do. Most have none. */
struct addresses arch_code_take_listed_returns(struct arch_code *code);

/* Whether anything in these bytes looks like an instruction that hands the stack pointer on. */
bool arch_copies_stack_pointer(const uint8_t *code, size_t size);

struct patch_request {
	struct arch_code *code;
	uintptr_t bias;   /* a loaded address minus the file's */
	uint64_t address; /* in the file */
	enum probe_kind kind;
	bool is_quiet; /* no other thread can be in this object's code */
	bool allow_trap;
	bool is_last_try; /* else -EAGAIN is preferred to a patch that hinders its neighbours */
};

struct patch;

/* Prepares a patch without applying it. Returns 0, -ENOTSUP for a refusal, or another -errno. */
int arch_patch_create(const struct patch_request *request, struct patch **patch,
		      struct probe_problem *problem) MUST_CHECK;

/* Replaces instructions in writable memory, calling no library. False when that is not safe. */
bool arch_code_store(uint8_t *code, const uint8_t *bytes, size_t size, bool is_quiet);

/* A gate leaves out most vector registers. This stores them, while they are still intact. */
void arch_complete_registers(const struct arch_registers *registers);

/* Calls `work` with every register put aside, so that it may call anything. */
void arch_call_sheltered(void (*work)(void *), void *argument);

/* Calls `work` on the stack that ends at `top`. */
void arch_call_on_stack(void (*work)(void *), void *argument, void *top);

/* Before a patch that traps is applied. Returns 0 or a negative errno. */
int arch_traps_handle(void) MUST_CHECK;

/* Gives the program its handler of traps back, once none can be on its way. */
void arch_traps_withdraw(void);

#endif
