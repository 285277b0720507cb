package flat

import (
	"slices"

	"github.com/tableodds/tableodds/sim/internal/code"
)

// firstJumps returns, for each instruction, the first that jumps to it; or -1.
func (c *Code) firstJumps() []int32 {
	first := slices.Repeat([]int32{-1}, len(c.Instrs))
	for pc := len(c.Instrs) - 1; pc >= 0; pc-- {
		if in := &c.Instrs[pc]; in.Op.Jumps() {
			first[in.To] = int32(pc)
		}
	}
	return first
}

// threadJumps sends each forward jump past other jumps, and past the branches that are sure
// to go one way for the trials that take it. A table that yields a label, and a match on
// that label, become one jump to the right row.
func (c *Code) threadJumps() {
	first, loopEnds := c.firstJumps(), c.loopEnds()
	for pc := range c.RuleEnd() {
		jump := &c.Instrs[pc]
		if !jump.Op.Jumps() || jump.To <= pc || jump.Op == code.Deal {
			continue
		}
		slot, value := c.knownOnJump(pc, first[pc] < 0)
		for loopEnds[jump.To] == 0 { // a loop is entered only at its top
			in := &c.Instrs[jump.To]
			decided := in.Op == code.Branch && in.To > jump.To && in.A == slot && c.Slots[in.B].Const
			if in.Op == code.Jump && in.To > jump.To || decided && in.Cond.Holds(value, c.Slots[in.B].Value) {
				jump.To = in.To
			} else if decided {
				jump.To++
			} else {
				break
			}
		}
		first[jump.To] = pc
	}
}

// knownOnJump returns a slot whose value is known in the trials that take a jump.
func (c *Code) knownOnJump(pc int32, onlyFromAbove bool) (code.Slot, int64) {
	in, above := &c.Instrs[pc], &c.Instrs[max(pc-1, 0)]
	moved := above.Op == code.Move && onlyFromAbove
	switch {
	case in.Op == code.Table:
	case moved && c.Slots[above.A].Const:
		return above.D, c.Slots[above.A].Value
	case in.Op != code.Branch || in.Cond != code.Eq || !c.Slots[in.B].Const:
	case moved && above.A == in.A:
		return above.D, c.Slots[in.B].Value
	default:
		return in.A, c.Slots[in.B].Value
	}
	return code.None, 0
}

// peephole makes one instruction of two neighbours.
func (c *Code) peephole() {
	first, live := c.firstJumps(), c.findLiveness()
	for pc := int32(1); int(pc) < len(live.instrs); pc++ {
		above, in := &c.Instrs[pc-1], &c.Instrs[pc]
		switch skips := above.Op == code.Branch && above.To == pc+1; {
		case above.Op == code.Branch && above.To == pc:
			above.Op = code.Nop
		case above.Op == code.Branch && above.To > pc && c.Instrs[above.To].Op == code.Fail:
			above.Op, above.Cond = code.Check, above.Cond.Not()
		case first[pc] >= 0:
		case skips && in.Op == code.Fail:
			above.Op, in.Op = code.Check, code.Nop
		case skips && in.Op == code.Jump && in.To > pc:
			above.Cond, above.To, in.Op = above.Cond.Not(), in.To, code.Nop
		case in.Op == code.Move && in.A == above.D && live.lastA[pc] && !above.Op.Updates() && !above.Op.Jumps() && above.Op != code.Nop:
			above.D, in.Op = in.D, code.Nop
		case in.Op == code.Box && above.Op == code.Append && len(above.In) == 1 && above.D == in.A && pc > 1 && first[pc-1] < 0 && live.lastA[pc]:
			if unbox := &c.Instrs[pc-2]; unbox.Op == code.Unbox && unbox.D == in.A && !code.HoldsList(in.Node.Type.Item) {
				in.Op, in.A, in.B, above.Op, unbox.Op = code.BoxAdd, unbox.A, above.In[0], code.Nop, code.Nop
			}
		}
	}
}

// splitConditions makes a branch on an `and` or an `or` into a branch on each side. Those can then do their own comparing.
func (c *Code) splitConditions() {
	first, live := c.firstJumps(), c.findLiveness()
	for pc := int32(1); int(pc) < len(live.instrs); pc++ {
		logic, in := &c.Instrs[pc-1], &c.Instrs[pc]
		if logic.Op != code.And && logic.Op != code.Or || in.Op != code.Branch || in.A != logic.D || in.To <= pc ||
			!c.Slots[in.B].Const || first[pc] >= 0 || !live.lastA[pc] {
			continue
		}
		bound := c.Slots[in.B].Value
		ifTrue := in.Cond.Holds(1, bound)
		if ifTrue == in.Cond.Holds(0, bound) {
			continue
		}
		// The first side settles an `and` if it is false, and an `or` if it is true.
		settled := code.Instr{Op: code.Branch, A: logic.A, Cond: code.Eq, B: c.number(0), To: pc + 1}
		if logic.Op == code.Or {
			settled.Cond = code.Ne
		}
		if ifTrue == (logic.Op == code.Or) {
			settled.To = in.To
		}
		in.A, *logic = logic.B, settled
	}
}

// convertBranches makes a Select of a branch that only chooses what to move to a slot.
func (c *Code) convertBranches() {
	rule := c.rule()
	jumps := make([]int, len(rule)+3)
	for pc := range rule {
		if rule[pc].Op.Jumps() {
			jumps[rule[pc].To]++
		}
	}
	for pc := range int32(len(rule) - 2) {
		branch, stays := &rule[pc], &rule[pc+1]
		if branch.Op != code.Branch || stays.Op != code.Move || jumps[pc+1] > 0 || !c.fits(c.Slots[stays.A].Value) {
			continue
		}
		taken := stays.D
		if branch.To == pc+3 && jumps[pc+2] == 0 && jumps[pc+3] == 1 {
			jump, other := &rule[pc+2], &rule[pc+3]
			if jump.Op != code.Jump || jump.To <= pc+3 || other.Op != code.Move || other.D != stays.D || !c.fits(c.Slots[other.A].Value) ||
				jump.To != pc+4 && (rule[pc+4].Op != code.Jump || rule[pc+4].To != jump.To) {
				continue
			}
			taken, jump.Op, other.Op = other.A, code.Nop, code.Nop
		} else if branch.To != pc+2 {
			continue
		}
		flag := c.newWord()
		*stays = code.Instr{Op: code.Select, D: stays.D, A: flag, B: taken, C: stays.A}
		*branch = code.Instr{Op: code.Compare, D: flag, A: branch.A, Cond: branch.Cond, B: branch.B}
	}
}
