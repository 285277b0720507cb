//go:build (linux || windows) && !purego

#include "textflag.h"

// The registers are those named in assembler.go. The code keeps nothing in them from one run to the next.
TEXT ·enter(SB), NOSPLIT, $16-36
	MOVQ grid+8(FP), BX
	MOVQ constants+16(FP), R15
	MOVQ fuel+24(FP), AX
	MOVQ (AX), R13
	MOVQ address+0(FP), AX
	CALL AX
	VZEROUPPER
	MOVQ fuel+24(FP), CX
	MOVQ R13, (CX)
	MOVL AX, exit+32(FP)
	RET
