package avx2

import (
	"github.com/tableodds/tableodds/sim/internal/code"
	"github.com/tableodds/tableodds/sim/internal/lanes"
)

// A segment is a loop over the groups. Outside one, every row is in memory and rbx is at the first group.
type segment struct {
	top   label                        // 0 if none is being written
	rolls bool                         // the dice are in their registers
	items [len(itemOffsets)]lanes.Item // likewise
}

// inRow returns where one of the first six registers is kept.
func inRow(r operand) operand { return stored(lanes.Row(r.base)) }

var dice = [...]operand{diceA, diceB, diceC, tick}

func (t *translator) open() {
	if t.top != 0 {
		return
	}
	t.segment = segment{top: t.newLabel()}
	t.withRegister(xor, found, found)
	t.mark(t.top)
	t.move(active, inRow(active))
	t.move(ejected, inRow(ejected))
	t.written = 0
}

// prepare loads what an instruction will need.
func (t *translator) prepare(in *lanes.Instr) {
	if in.Op != code.Finish {
		t.open()
		t.findItems(in)
	}
	if in.Op == code.Die || in.Op == code.Draw {
		t.loadDice()
	}
}

func (t *translator) loadDice() {
	for _, r := range dice {
		if !t.rolls {
			t.move(r, inRow(r))
		}
	}
	t.rolls = true
}

// close ends the segment, if there is one. Given a last thing to do for each group, it begins one if need be.
func (t *translator) close(last func()) {
	if last != nil {
		t.open()
		last()
	}
	if t.top == 0 {
		return
	}
	t.spill()
	for _, r := range [...]operand{active, ejected} {
		if t.written>>r.base&1 != 0 {
			t.move(inRow(r), r)
		}
	}
	for _, r := range dice {
		if t.rolls {
			t.move(inRow(r), r)
		}
	}
	t.withConstant(add, rbx, vectorBytes)
	t.testBits(rbx, rowBytes-1)
	t.jumpIf(notZero, t.top)
	t.withConstant(sub, rbx, rowBytes)
	t.top = 0
}

// findActive makes found other than 0 if any lane is active.
func (t *translator) findActive() {
	t.unary(pmovmskb, rax, active)
	t.withRegister(or, found, rax)
}

// countActive readies the lanes for a CallOut, and adds their number to found.
func (t *translator) countActive() {
	t.dropEjected()
	t.unary(extracti128, active, v0, 1)
	t.op(packsswb, v0, active, v0)
	t.unary(pmovmskb128, rax, v0)
	t.storeWord(stored(activeBitsRow), rax)
	t.countBits(rax, rax)
	t.withRegister(add, found, rax)
}
