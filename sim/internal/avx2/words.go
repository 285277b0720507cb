package avx2

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/tableodds/tableodds/sim/internal/code"
	"github.com/tableodds/tableodds/sim/internal/lanes"
)

// A truth is a register with all ones in the lanes where something holds, or where it does not.
type truth struct {
	mask     operand
	inverted bool
	valid    bool
}

// compare uses v0.
func (t *translator) compare(cond code.Cond, a, b operand) truth {
	inverted := cond == code.Ne || cond == code.Le || cond == code.Ge
	if inverted {
		cond = cond.Not()
	}
	op := pcmpgtw
	if cond == code.Eq {
		op = pcmpeqw
	}
	if cond == code.Lt || cond == code.Eq && a.inMemory {
		a, b = b, a
	}
	t.op(op, v0, t.inRegister(a, v0), b)
	return truth{v0, inverted, true}
}

// condition returns whether an instruction's A compares as it says with its B, or for a Select whether it is set.
func (t *translator) condition(in *lanes.Instr) truth {
	held := t.truth
	switch t.truth = (truth{}); {
	case held.valid:
		held.inverted = held.inverted != (in.Cond == code.Eq)
		return held
	case in.Op == code.Select:
		return t.compare(code.Ne, t.read(in.A), t.all(0))
	}
	return t.compare(in.Cond, t.read(in.A), t.read(in.B))
}

// flag makes a truth the result of an instruction. If only the next one wants it, as a truth, it is left as one.
func (t *translator) flag(in *lanes.Instr, holds truth) {
	next := &t.Instrs[t.pc+1]
	against, known := t.known[next.B]
	tests := next.Op == code.Select && next.B != in.D && next.C != in.D && next.D != in.D ||
		next.Op == code.Branch && known && against == 0 && (next.Cond == code.Eq || next.Cond == code.Ne)
	if tests && next.A == in.D && !next.Label && slices.Contains(t.deaths[t.pc+1], in.D) {
		t.truth = holds
		return
	}
	d := t.fresh()
	if holds.inverted {
		t.op(pandn, d, holds.mask, t.all(1))
	} else {
		t.shift(psrlw, d, holds.mask, 15)
	}
	t.write(in.D, d, in.Masked)
}

var simple = map[code.Op]opcode{
	code.Add: paddw, code.Bump: paddw, code.Sub: psubw, code.Mul: pmullw,
	code.Min: pminsw, code.Max: pmaxsw, code.And: pand, code.Or: por,
}

func (t *translator) onWords(in *lanes.Instr) bool {
	var d operand
	switch in.Op {
	case code.Compare:
		t.flag(in, t.condition(in))
		return true
	case code.Check:
		holds := t.condition(in)
		if holds.inverted {
			t.op(pand, v0, holds.mask, active)
		} else {
			t.op(pandn, v0, holds.mask, active)
		}
		t.op(por, ejected, ejected, v0)
		return true
	case code.Move:
		a := t.read(in.A)
		if d = t.fresh(); in.Masked {
			t.blend(d, t.inRegister(t.read(in.D), v3), a, active)
		} else {
			t.move(d, a)
		}
		t.write(in.D, d, false)
		return true
	case code.Select:
		holds, yes, no := t.condition(in), t.read(in.B), t.read(in.C)
		if holds.inverted {
			yes, no = no, yes
		}
		d = t.fresh()
		t.blend(d, t.inRegister(no, v1), yes, holds.mask)
	case code.Abs:
		a := t.read(in.A)
		d = t.fresh()
		t.unary(pabsw, d, a)
	case code.Die:
		t.below(t.read(in.A), t.known[in.A])
		d = t.fresh()
		t.op(paddw, d, v1, t.all(1))
	case code.Div, code.Mod, code.DivCeil, code.DivRound:
		d = t.divide(in)
	case code.BoxLen, code.InBox:
		table, grows := t.answers(in)
		if table == nil {
			return false
		}
		d = t.lookUp(t.read(in.A), table, grows)
	case code.Lookup:
		if !t.hasGrid(in) {
			return false
		}
		d = t.lookUpCell(in)
	case code.Map:
		d = t.mapped(in)
	default:
		if _, ok := simple[in.Op]; !ok {
			return false
		}
		if in.Masked && in.D == in.A && (in.Op == code.Add || in.Op == code.Bump || in.Op == code.Sub) {
			t.write(in.D, t.accumulate(in), false)
			return true
		}
		d = t.arithmetic(in)
	}
	t.write(in.D, d, in.Masked)
	return true
}

func (t *translator) arithmetic(in *lanes.Instr) operand {
	a, b := t.read(in.A), t.read(in.B)
	if a.inMemory && in.Op.Commutes() {
		a, b = b, a
	}
	a, d := t.inRegister(a, v0), t.fresh()
	t.op(simple[in.Op], d, a, b)
	if by := t.known[in.B]; in.Checked && in.Op == code.Mul && by > 0 {
		t.unary(pabsw, v0, t.read(in.A))
		t.op(pcmpgtw, v0, v0, t.all((code.Narrow-1)/by))
		t.eject(v0)
		return d
	}
	if in.Checked && in.Op == code.Mul { // the high half must be only the sign
		t.op(pmulhw, v0, a, b)
		t.shift(psraw, v1, d, 15)
		t.op(pcmpeqw, v0, v0, v1)
		t.op(pandn, v0, v0, active)
		t.op(por, ejected, ejected, v0)
	}
	if in.Checked {
		t.unary(pabsw, v0, d)
		t.eject(v0)
	}
	return d
}

// accumulate adds or subtracts in the active lanes alone, which needs no blend.
func (t *translator) accumulate(in *lanes.Instr) operand {
	op, change := simple[in.Op], v0
	if t.known[in.B] == 1 && op == paddw {
		op, change = psubw, active
	} else {
		t.op(pand, v0, active, t.read(in.B))
	}
	total := t.inRegister(t.read(in.A), v1)
	d := t.fresh()
	if t.op(op, d, total, change); in.Checked {
		t.unary(pabsw, v0, d)
		t.eject(v0)
	}
	return d
}

// divide works in floating point, the even lanes and then the odd. Between numbers this
// small, no quotient is rounded across a whole number or a half.
func (t *translator) divide(in *lanes.Instr) operand {
	const down, up = 9, 10
	a, b, d := t.read(in.A), t.read(in.B), t.fresh()
	by := t.known[in.B]
	if by > 0 && by&(by-1) == 0 && (in.Op == code.Div || in.Op == code.Mod) {
		if a = t.inRegister(a, v0); in.Op == code.Div {
			t.shift(psraw, d, a, bits.TrailingZeros(uint(by)))
		} else {
			t.op(pand, d, a, t.all(by-1))
		}
		return d
	}
	if a, b = t.inRegister(a, v2), t.inRegister(b, v3); by == 0 {
		t.op(pcmpeqw, v0, b, t.all(0))
		t.eject(v0)
	}
	quotient := func(to operand) {
		t.unary(cvtdq2ps, v0, v0)
		t.unary(cvtdq2ps, v1, v1)
		t.op(divps, v0, v0, v1)
		rounding := byte(down)
		if in.Op == code.DivCeil {
			rounding = up
		} else if in.Op == code.DivRound {
			t.op(addps, v0, v0, t.pairs(0, 0x3f00)) // a half
		}
		t.unary(roundps, v0, v0, rounding)
		t.unary(cvtps2dq, to, v0)
	}
	t.shift(pslld, v0, a, 16)
	t.shift(pslld, v1, b, 16)
	quotient(d)
	t.op(pand, v0, a, t.pairs(0, -1))
	t.op(pand, v1, b, t.pairs(0, -1))
	quotient(v0)
	t.shift(pslld, v0, v0, 16)
	if t.op(pblendw, d, d, v0, 0xaa); in.Op == code.Mod {
		t.op(pmullw, d, d, b)
		t.op(psubw, d, a, d)
	}
	return d
}

// mapped returns a fresh register with the result of a Map.
func (t *translator) mapped(in *lanes.Instr) operand {
	index, low, results := t.read(in.A), int(in.Map.Low), in.Map.Results
	var table []int16
	if 0 <= low && low <= -len(results)&(perShuffle-1) { // there is room to start from 0
		table = slices.Repeat([]int16{int16(results[0])}, low)
	} else {
		t.op(psubw, v2, t.inRegister(index, v2), t.all(low))
		index = v2
	}
	for _, result := range results {
		table = append(table, int16(result))
	}
	return t.lookUp(index, table, false)
}

const perShuffle = 16

// lookUp returns a fresh register with the entries of a table. A short one whose entries
// lie close together is shuffled out of registers, sixteen entries at a time.
func (t *translator) lookUp(index operand, table []int16, grows bool) operand {
	const short = 96
	d := t.fresh()
	if grows || len(table) == 0 || len(table) > short || int(slices.Max(table))-int(slices.Min(table)) > 255 {
		table = slices.Grow(table, 1)
		last := max(len(table)-1, 0)
		if grows {
			last = cap(table) - 1
		}
		t.tables = append(t.tables, table)
		t.op(pminuw, v0, t.inRegister(index, v0), t.all(last))
		t.move(stored(offsetsRow), v0)
		t.set(rdi, uint64(uintptr(unsafe.Pointer(unsafe.SliceData(table)))))
		t.call(t.routine(gatherTable))
		t.move(d, v0)
		return d
	}
	index, lowest := t.inRegister(index, v2), slices.Min(table)
	for first := 0; first < len(table); first += perShuffle {
		var bytes vector
		for i, entry := range table[first:min(first+perShuffle, len(table))] {
			bytes[i/2] |= (entry - lowest) << (i % 2 * 8)
			bytes[i/2+groupLanes/2] = bytes[i/2]
		}
		control, to := index, d
		if first > 0 {
			t.op(psubb, v0, index, t.all(first))
			control, to = v0, v0
		}
		t.op(paddusb, v0, control, t.all(0x8070)) // a byte with its top bit set gives zero
		if t.op(pshufb, to, t.inRegister(t.vector(bytes), v1), v0); first > 0 {
			t.op(por, d, d, v0)
		}
	}
	if lowest != 0 {
		t.op(paddw, d, d, t.all(int(lowest)))
	}
	return d
}
