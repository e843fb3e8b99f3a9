/* SDT sites right before the labels of a jump table. */
#include <stdio.h>
#include <sys/sdt.h>

#define CASE(number, statement) \
	case number: \
		(statement); \
		DTRACE_PROBE(vm, step); \
		__attribute__((fallthrough))

__attribute__((noinline)) long step(int op, long a)
{
	switch (op) {
		CASE(0, a *= 7);
		CASE(1, a += 3);
		CASE(2, a ^= 5);
		CASE(3, a *= 4);
		CASE(4, a -= 11);
		CASE(5, a *= 13);
	case 6:
		return a | 64;
	default:
		return 0;
	}
}

/* Its table holds bytes, as no compiler's does, and leads to its second instruction. */
long odd_table(long count);
__asm__(".text\n"
	".globl odd_table\n"
	".type odd_table, @function\n"
	"odd_table:\n"
	"0:	xor %eax, %eax\n"
	"1:	inc %eax\n"
	"	xor %ecx, %ecx\n"
	"	dec %edi\n"
	"	setle %cl\n"
	"	lea 3f(%rip), %rdx\n"
	"	movzbl (%rdx, %rcx), %ecx\n"
	"	lea 0b(%rip), %rdx\n"
	"	add %rdx, %rcx\n"
	"	jmp *%rcx\n"
	"2:	ret\n"
	".size odd_table, . - odd_table\n"
	".fill 8, 1, 0x90\n"
	".pushsection .rodata\n"
	"3:	.byte 1b - 0b, 2b - 0b\n"
	".popsection\n");

int main(void)
{
	for (int op = 0; op < 7; op++)
		printf("%ld %ld\n", step(op, op + 100), odd_table(op));
	return 0;
}
