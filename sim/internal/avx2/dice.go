package avx2

import "github.com/tableodds/tableodds/sim/internal/lanes"

// next is rng.Trial.Next in the active lanes, into v0. It uses v1 and v2.
func (t *translator) next() {
	t.op(paddw, v0, diceA, diceB)
	t.op(paddw, v0, v0, tick)
	t.op(psubw, tick, tick, active)
	t.shift(psrlw, v1, diceB, 5)
	t.op(pxor, v1, v1, diceB)
	t.blend(diceA, diceA, v1, active)
	t.op(pmullw, v1, diceC, t.all(9))
	t.blend(diceB, diceB, v1, active)
	t.shift(psllw, v1, diceC, 6)
	t.shift(psrlw, v2, diceC, 10)
	t.op(por, v1, v1, v2)
	t.op(paddw, v1, v1, v0)
	t.blend(diceC, diceC, v1, active)
}

// below is rng.Trial.Below in the active lanes, into v1. Known is the faces if they are constant, or else 0. It uses v0 and v2.
func (t *translator) below(faces operand, known int) {
	t.next()
	t.op(pmulhuw, v1, v0, faces)
	if known > 0 && 1<<16%known == 0 {
		return
	}
	t.op(pmullw, v0, v0, faces)
	doubtful := notZero
	if known > 0 {
		t.op(paddusw, v2, v0, t.all(-1-1<<16%known))
		doubtful = notCarry
	} else {
		t.op(psubusw, v2, t.inRegister(faces, v2), v0)
	}
	t.unary(ptest, v2, active)
	t.rarely(doubtful, func() {
		t.move(stored(facesRow), t.inRegister(faces, v2))
		t.call(t.routine(settle))
	})()
}

// settleRoutine is rng.Trial.Settle, given the low half of the product in v0 and the high half in v1. It uses v2.
func (t *translator) settleRoutine() {
	uneven, face, faces := w0, w1, stored(facesRow)
	borrowed := [...]operand{active, uneven, face}
	for i, r := range borrowed {
		t.move(stored(savedRows+lanes.Row(i)), r)
	}
	t.move(face, v1)
	quotient := func(to operand) { // of 2¹⁶, which is exact enough in floating point
		const down, twoToThe16 = 9, 0x4780
		t.unary(cvtdq2ps, to, to)
		t.op(divps, to, t.inRegister(t.pairs(0, twoToThe16), v2), to)
		t.unary(roundps, to, to, down)
		t.unary(cvtps2dq, to, to)
	}
	t.move(uneven, faces)
	t.shift(psrld, v1, uneven, 16)
	t.op(pand, uneven, uneven, t.pairs(-1, 0))
	quotient(uneven)
	quotient(v1)
	t.shift(pslld, v1, v1, 16)
	t.op(pblendw, v1, uneven, v1, 0xaa)
	t.op(pmullw, v1, v1, faces)
	t.clear(uneven)
	t.op(psubw, uneven, uneven, v1)

	again, done := t.newLabel(), t.newLabel()
	t.mark(again)
	t.op(psubusw, v2, uneven, v0)
	t.op(pcmpeqw, v2, v2, t.all(0))
	t.op(pandn, active, v2, active)
	t.unary(ptest, active, active)
	t.jumpIf(zero, done)
	t.next()
	t.op(pmulhuw, v1, v0, faces)
	t.blend(face, face, v1, active)
	t.op(pmullw, v0, v0, faces)
	t.jump(again)
	t.mark(done)
	t.move(v1, face)
	for i, r := range borrowed {
		t.move(r, stored(savedRows+lanes.Row(i)))
	}
}
