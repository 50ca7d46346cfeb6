#include "textflag.h"

// func vfork(trap, a1, a2 uintptr) (result int)
TEXT ·vfork(SB),NOSPLIT|NOFRAME,$0-32
	MOVQ	trap+0(FP), AX
	MOVQ	a1+8(FP), DI
	MOVQ	a2+16(FP), SI
	POPQ	R12 // the child will overwrite the return address on the shared stack
	SYSCALL
	PUSHQ	R12
	MOVQ	AX, result+24(FP)
	RET
