#include "textflag.h"

// func vfork(trap, a1, a2 uintptr) (result int)
TEXT ·vfork(SB),NOSPLIT,$0-32
	MOVD	trap+0(FP), R8
	MOVD	a1+8(FP), R0
	MOVD	a2+16(FP), R1
	SVC
	MOVD	R0, result+24(FP)
	RET
