package native

import (
	"math/bits"

	"github.com/tableodds/tableodds/rules/ir"
	"github.com/tableodds/tableodds/sim/internal/code"
	"github.com/tableodds/tableodds/sim/internal/machine"
)

// A translator writes each instruction on its own: nothing stays in a scratch
// register from one to the next, so that Go can come back in at any of their entries.
// Label pc is instruction pc.
type translator struct {
	assembler
	code      *code.Code
	tables    []*machine.Table
	pc        int32
	entries   []label   // by instruction
	windows   []*window // likewise; nil outside one
	overflows []*ir.Node
	later     []func() // the rare paths, written after all the rest
}

func translate(c *code.Code, tables []*machine.Table) *translator {
	t := &translator{code: c, tables: tables}
	t.labels = make([]int32, len(c.Instrs))
	t.windows = findWindows(c)
	for t.pc = 0; int(t.pc) < len(c.Instrs); t.pc++ {
		t.mark(label(t.pc))
		t.entries = append(t.entries, t.entry())
		if in := &c.Instrs[t.pc]; !t.windowEdge(in) && !t.arithmetic(in) && !t.control(in) && !t.chance(in) && !t.list(in) {
			t.exit(t.pc)
		}
	}
	for i := 0; i < len(t.later); i++ {
		t.later[i]()
	}
	t.link()
	return t
}

// aside returns the label of a rare path.
func (t *translator) aside(write func()) label {
	l := t.newLabel()
	t.later = append(t.later, func() {
		t.mark(l)
		write()
	})
	return l
}

// handBack returns the label that leaves this instruction, not yet begun, to the machine.
func (t *translator) handBack() label {
	pc := t.pc
	return t.aside(func() { t.exit(pc) })
}

// checkOverflow faults at a node if the last arithmetic overflowed.
func (t *translator) checkOverflow(n *ir.Node) {
	exit := ^int32(len(t.overflows))
	t.overflows = append(t.overflows, n)
	t.jumpIf(overflow, t.aside(func() { t.leave(exit) }))
}

// slot returns where a slot is at the current instruction.
func (t *translator) slot(s code.Slot) operand {
	if w := t.windows[t.pc]; w != nil {
		if field, ok := w.fields[s]; ok {
			return word(openItem, field)
		}
	}
	return t.plainSlot(s)
}

// plainSlot returns where a slot is outside any window.
func (t *translator) plainSlot(s code.Slot) operand {
	if info := t.code.Slots[s]; info.Const {
		return imm(info.Value)
	}
	return word(wordsBase, int(s))
}

var conditions = [...]condition{code.Lt: less, code.Le: atMost, code.Eq: equal, code.Ne: notEqual, code.Ge: atLeast, code.Gt: greater}

func (t *translator) compare(in *code.Instr) condition {
	a, b := t.slot(in.A), t.slot(in.B)
	if a.kind == number || !b.short() {
		t.move(rax, a)
		a = rax
	}
	t.do(cmp, a, b)
	return conditions[in.Cond]
}

var simple = map[code.Op]byte{code.Bump: add, code.Add: add, code.Sub: sub, code.And: and, code.Or: or}

func (t *translator) arithmetic(in *code.Instr) bool {
	d, a, b := t.slot(in.D), t.slot(in.A), t.slot(in.B)
	switch in.Op {
	case code.Move:
		t.move(d, a)
		return true
	case code.Bump, code.Add, code.Sub, code.And, code.Or:
		t.move(rax, a)
		if t.do(simple[in.Op], rax, b); in.Op == code.Add || in.Op == code.Sub {
			t.checkOverflow(in.Node)
		}
	case code.Mul:
		t.move(rax, a)
		t.times(rax, b)
		t.checkOverflow(in.Node)
	case code.Min, code.Max:
		worse := greater
		if in.Op == code.Max {
			worse = less
		}
		t.move(rax, a)
		t.move(rcx, b)
		t.do(cmp, rax, rcx)
		t.moveIf(worse, rax, rcx)
	case code.Abs:
		t.move(rax, a)
		t.negate(rax)
		t.checkOverflow(in.Node)
		t.moveIf(negative, rax, a)
	case code.Compare:
		t.flag(t.compare(in), rax)
	case code.Select:
		t.move(rax, t.slot(in.C))
		t.do(cmp, t.stored(a), imm(0))
		t.moveIf(notEqual, rax, b)
	case code.Div, code.Mod, code.DivCeil:
		t.division(in.Op, a, b)
	default:
		return false
	}
	t.move(d, rax)
	return true
}

// division leaves its answer in rax. A divisor that is not positive is the machine's.
func (t *translator) division(op code.Op, a, b operand) {
	t.move(rax, a)
	if b.kind == number && b.n > 1 && b.n&(b.n-1) == 0 && op != code.DivCeil {
		if op == code.Div {
			t.shift(shiftRightWhole, rax, bits.TrailingZeros64(uint64(b.n)))
		} else {
			t.do(and, rax, imm(b.n-1))
		}
		return
	}
	t.move(rcx, b)
	t.do(cmp, rcx, imm(0))
	t.jumpIf(atMost, t.handBack())
	t.divide(rcx)
	switch op {
	case code.Div: // one less, if the remainder is negative
		t.shift(shiftRightWhole, rdx, 63)
		t.do(add, rax, rdx)
	case code.DivCeil: // one more, if it is positive
		t.negate(rdx)
		t.shift(shiftRight, rdx, 63)
		t.do(add, rax, rdx)
	case code.Mod:
		t.move(rax, rdx)
		t.shift(shiftRightWhole, rax, 63)
		t.do(and, rax, rcx)
		t.do(add, rax, rdx)
	}
}

func (t *translator) control(in *code.Instr) bool {
	switch in.Op {
	case code.Jump:
		t.jump(label(in.To))
	case code.Branch:
		t.jumpIf(t.compare(in), label(in.To))
	case code.Check:
		t.jumpIf(t.compare(in).not(), t.handBack())
	case code.Tick:
		pc, steps := t.pc, imm(int64(in.N))
		t.do(sub, fuel, steps)
		t.jumpIf(negative, t.aside(func() {
			t.do(add, fuel, steps)
			t.exit(pc)
		}))
	case code.Join:
	default:
		return false
	}
	return true
}
