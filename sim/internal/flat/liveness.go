package flat

import (
	"iter"
	"math/bits"

	"github.com/tableodds/tableodds/sim/internal/code"
)

// A slotSet has a bit for each slot.
type slotSet []uint64

func (set slotSet) has(s code.Slot) bool { return int(s/64) < len(set) && set[s/64]>>(s%64)&1 != 0 }

func (set slotSet) add(s code.Slot) { set[s/64] |= 1 << (s % 64) }

func (set slotSet) remove(s code.Slot) { set[s/64] &^= 1 << (s % 64) }

// include adds the slots of another set, and reports whether any was new.
func (set slotSet) include(other slotSet) (grown bool) {
	for i, word := range other {
		set[i], grown = set[i]|word, grown || word&^set[i] != 0
	}
	return grown
}

func (set slotSet) all() iter.Seq[code.Slot] {
	return func(yield func(code.Slot) bool) {
		for i, word := range set {
			for ; word != 0; word &= word - 1 {
				if !yield(code.Slot(64*i + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// liveness is which slots are still wanted where. An instruction whose result is not wanted wants nothing.
type liveness struct {
	instrs []code.Instr
	at     []slotSet // by instruction, if any jumps to it
	dead   []bool    // by instruction
	lastA  []bool    // likewise: nothing reads its A after it
}

func (c *Code) findLiveness() *liveness {
	rule, words := c.rule(), len(c.Slots)/64+1
	l := &liveness{rule, make([]slotSet, len(rule)), make([]bool, len(rule)), make([]bool, len(rule))}
	loopTops := make([]bool, len(rule))
	for pc := range rule {
		if in := &rule[pc]; in.Op.Jumps() {
			if loopTops[in.To] = loopTops[in.To] || int(in.To) <= pc; l.at[in.To] == nil {
				l.at[in.To] = make(slotSet, words)
			}
		}
	}
	live, taken := make(slotSet, words), make(slotSet, words)
	read := func(s code.Slot) {
		if !c.Slots[s].Const {
			live.add(s)
		}
	}
	for again := true; again; {
		again = false
		for pc := len(rule) - 1; pc >= 0; pc-- {
			in := &rule[pc]
			if in.Op.Ends() {
				clear(live)
			}
			if in.Op == code.Table { // it writes only in the trials that jump
				copy(taken, l.at[in.To])
				in.Writes(taken.remove)
				live.include(taken)
			} else if in.Op.Jumps() {
				live.include(l.at[in.To])
			}
			l.dead[pc] = onlyWorksOut(in) && (!live.has(in.D) || in.Op == code.Move && in.A == in.D)
			if l.lastA[pc] = !live.has(in.A) || in.A == in.D; !l.dead[pc] {
				if in.Op != code.Table && in.Op != code.Entry {
					in.Writes(live.remove)
				}
				in.Reads(read)
			}
			if l.at[pc] != nil && l.at[pc].include(live) && loopTops[pc] {
				again = true
			}
		}
	}
	return l
}

// removeDeadCode drops the work on words that is never wanted. Draws stay, so that every trial rolls just what the machine would.
func (l *liveness) removeDeadCode() {
	for pc, dead := range l.dead {
		if dead {
			l.instrs[pc].Op = code.Nop
		}
	}
}
