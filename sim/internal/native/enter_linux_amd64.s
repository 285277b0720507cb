//go:build !purego

#include "textflag.h"

// The registers are those named in x86.go. Having a frame saves and restores BP.
TEXT ·enter(SB), NOSPLIT, $8-44
	MOVQ words+8(FP), BX
	MOVQ lists+16(FP), R12
	MOVQ stream+24(FP), CX
	MOVQ 0(CX), R8
	MOVQ 8(CX), R9
	MOVQ 16(CX), R10
	MOVQ 24(CX), R11
	MOVQ fuel+32(FP), CX
	MOVQ (CX), R13
	MOVQ address+0(FP), AX
	CALL AX
	MOVQ stream+24(FP), CX
	MOVQ R8, 0(CX)
	MOVQ R9, 8(CX)
	MOVQ R10, 16(CX)
	MOVQ R11, 24(CX)
	MOVQ fuel+32(FP), CX
	MOVQ R13, (CX)
	MOVL AX, exit+40(FP)
	RET
