package flat

import (
	"slices"

	"github.com/tableodds/tableodds/rules/ir"
	"github.com/tableodds/tableodds/sim/internal/code"
)

// loopEnds returns, for each instruction, the last that jumps back to it; or 0.
func (c *Code) loopEnds() []int32 {
	ends := make([]int32, len(c.Instrs))
	for pc := range c.Instrs {
		if in := &c.Instrs[pc]; in.Op.Jumps() && int(in.To) <= pc {
			ends[in.To] = int32(pc)
		}
	}
	return ends
}

// ticks returns, for each instruction, the Tick of the innermost loop round it; or -1. That is the last one in the loop.
func (c *Code) ticks() []int32 {
	type loop struct{ top, tick int32 }
	rule := c.rule()
	ticks, around := make([]int32, len(rule)), []loop{{0, -1}}
	for pc := int32(len(rule)) - 1; pc >= 0; pc-- {
		for around[len(around)-1].top > pc {
			around = around[:len(around)-1]
		}
		if in := &rule[pc]; in.Op.Jumps() && in.To <= pc {
			tick := pc
			for rule[tick].Op != code.Tick {
				tick--
			}
			around = append(around, loop{in.To, tick})
		}
		ticks[pc] = around[len(around)-1].tick
	}
	return ticks
}

// charge counts the steps of an instruction that is to go, at a Tick from ticks.
func (c *Code) charge(tick int32, steps int64) {
	if tick < 0 {
		c.Steps += steps
	} else {
		c.Instrs[tick].N += int32(steps)
	}
}

// dropIdleTicks removes the Tick of each loop that turns only once, and so is a loop no more.
func (c *Code) dropIdleTicks() {
	for pc, tick := range c.ticks() {
		if in := &c.Instrs[pc]; in.Op == code.Tick && int(tick) != pc {
			c.charge(tick, int64(in.N))
			in.Op = code.Nop
		}
	}
}

// hoistInvariants works out before a loop what is the same in each of its turns, such as a keyword of the unit that is striking.
// It leaves what is under a branch in a `while`, which is often a reroll that seldom turns at all.
func (c *Code) hoistInvariants() {
	live, ends, ticks := c.findLiveness(), c.loopEnds(), c.ticks()
	writes := make([][]int32, len(c.Slots)) // at twice their places, or just before that if they are hoisted
	var entries []int32
	for pc := range int32(len(live.instrs)) {
		if c.Instrs[pc].Writes(func(s code.Slot) { writes[s] = append(writes[s], 2*pc) }); c.Instrs[pc].Op == code.Entry {
			entries = append(entries, 2*pc)
		}
	}
	within := func(places []int32, top int32) bool {
		next, _ := slices.BinarySearch(places, 2*top)
		return next < len(places) && places[next] <= 2*ends[top]
	}
	hoisted := map[int32][]code.Instr{}
	var around []int32 // the starts of loops, outermost first
	for pc := range int32(len(live.instrs)) {
		around = slices.DeleteFunc(around, func(top int32) bool { return ends[top] < pc })
		if ends[pc] > 0 {
			around = append(around, pc)
		}
		in := &c.Instrs[pc]
		if len(around) == 0 || !c.worksAnywhere(in) || len(writes[in.D]) > 1 || c.Instrs[ticks[pc]].Node.Op == ir.While && !c.startsTurn(around[len(around)-1], pc) {
			continue
		}
		outermost := slices.IndexFunc(around, func(top int32) bool {
			same := !live.at[top].has(in.D) && !within(entries, top)
			in.Reads(func(s code.Slot) { same = same && !within(writes[s], top) })
			return same
		})
		if outermost >= 0 {
			top := around[outermost]
			hoisted[top], writes[in.D][0] = append(hoisted[top], *in), 2*top-1
			in.Op = code.Nop
		}
	}
	c.insert(hoisted)
}

// worksAnywhere reports whether an instruction is worth moving, and harmless in trials that would not have come to it.
func (c *Code) worksAnywhere(in *code.Instr) bool {
	switch in.Op {
	case code.Len, code.Move, code.Get:
		return false
	case code.InBox, code.Div, code.Mod, code.DivCeil, code.DivRound:
		return onlyWorksOut(in) && c.Slots[in.B].Const
	}
	return onlyWorksOut(in)
}

// startsTurn reports whether every trial that begins a turn of a loop comes to an instruction.
func (c *Code) startsTurn(top, pc int32) bool {
	return !slices.ContainsFunc(c.Instrs[top:pc], func(in code.Instr) bool { return in.Op.Jumps() })
}
