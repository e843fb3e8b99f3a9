/* SDT stubs as libstapsdt generates them: packed, with untyped symbols and no unwind tables. */
.irp name, one, two, three
	.text
	.globl \name
\name:
0:	.fill 4, 1, 0x90
	ret
	.section .note.stapsdt, "", "note"
	.balign 4
	.long 8, 2f - 1f, 3
	.asciz "stapsdt"
1:	.quad 0b, 0, 0
	.asciz "script", "\name", "-8@%rdi"
2:	.balign 4
.endr

	.section .note.GNU-stack, "", @progbits
