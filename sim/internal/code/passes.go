package code

import "slices"

// A pass is one step from the instructions as emitted to those that are run.
type pass struct {
	name string
	run  func(*Code)
}

var passes = []pass{
	{"unreachable-code", (*Code).RemoveUnreachable},
	{"value-ranges", func(c *Code) { c.propagateRanges(); c.RemoveUnreachable() }},
	{"dead-code", (*Code).eliminateDeadCode},
	{"coalescing", (*Code).coalesce},
	{"redundant-stores", (*Code).removeRedundantStores},
	{"region-pruning", (*Code).pruneRegions},
	{"branch-inversion", (*Code).invertBranches},
	{"slot-numbering", (*Code).numberSlots},
	{"region-analysis", (*Code).analyseRegions},
	{"calls", (*Code).prepareCalls},
}

// finish turns what was emitted into Code, and runs passes on it.
func (c *compiler) finish(passes []pass) *Code {
	code := &Code{Program: c.source, Boxes: c.boxes, Slots: c.slotInfos(), Instrs: c.placed(), purpose: c.purpose, inOrder: c.inOrder}
	for _, p := range passes {
		p.run(code)
		code.Compact()
	}
	code.Bounded = !slices.ContainsFunc(code.Instrs, func(in Instr) bool { return in.unbounded() })
	return code
}

// slotInfos settles which lists are bags.
func (c *compiler) slotInfos() []SlotInfo {
	var seen []Slot
	for s := range c.slots {
		if c.slots[s].ordered {
			seen = append(seen, Slot(s))
		}
	}
	for i := 0; i < len(seen); i++ {
		for _, source := range c.slots[seen[i]].sources {
			if !c.slots[source].ordered {
				c.slots[source].ordered = true
				seen = append(seen, source)
			}
		}
	}
	infos := make([]SlotInfo, len(c.slots))
	for i, s := range c.slots {
		infos[i] = s.SlotInfo
		infos[i].Bag = s.Stride > 0 && !s.ordered && !s.Const
	}
	return infos
}

// placed puts the hoisted instructions in place, and turns labels into places.
func (c *compiler) placed() []Instr {
	instrs, places := make([]Instr, 0, len(c.instrs)), make([]int32, len(c.instrs))
	for i, in := range c.instrs {
		places[i] = int32(len(instrs))
		instrs = append(append(instrs, c.hoisted[i]...), in)
	}
	for i := range instrs {
		in := &instrs[i]
		in.In, in.Out = slices.Clone(in.In), slices.Clone(in.Out) // they are renamed in place
		if in.Op.HasPlace() {
			in.To = places[c.labels[in.To]]
		}
	}
	return instrs
}

// RemoveUnreachable removes the instructions that no trial can come to.
func (c *Code) RemoveUnreachable() {
	reached := make([]bool, len(c.Instrs))
	starts := []int32{0}
	for pc, in := range c.Instrs {
		if in.Op == Entry {
			starts = append(starts, int32(pc))
		}
	}
	for len(starts) > 0 {
		pc := starts[len(starts)-1]
		starts = starts[:len(starts)-1]
		for ; !reached[pc]; pc++ {
			reached[pc] = true
			in := &c.Instrs[pc]
			if in.Op.Jumps() || in.Op == Call {
				starts = append(starts, in.To)
			}
			if in.Op.is(ends) {
				break
			}
		}
	}
	for pc := range c.Instrs {
		if in := &c.Instrs[pc]; !reached[pc] || in.Op == Fuse && !reached[in.To] {
			in.Op = Nop
		}
	}
	// A jump over nothing would hide that a region only wraps another.
	next := int32(len(c.Instrs))
	for pc := next - 1; pc >= 0; pc-- {
		in := &c.Instrs[pc]
		if in.Op == Jump && pc < in.To && in.To <= next {
			in.Op = Nop
		}
		if in.Op != Nop {
			next = pc
		}
	}
}

// invertBranches makes one Branch of a Branch over a Jump.
func (c *Code) invertBranches() {
	targets := make([]bool, len(c.Instrs))
	for _, in := range c.Instrs {
		if in.Op.Jumps() {
			targets[in.To] = true
		}
	}
	for pc := range int32(len(c.Instrs) - 1) {
		in, next := &c.Instrs[pc], &c.Instrs[pc+1]
		if in.Op == Branch && in.To == pc+2 && next.Op == Jump && !targets[pc+1] && next.To > pc {
			in.Cond, in.To, next.Op = in.Cond.Not(), next.To, Nop
		}
	}
}

// eliminateDeadCode removes the instructions whose results nothing needs.
func (c *Code) eliminateDeadCode() {
	removable := pure
	if c.purpose == Ending {
		removable |= checked
	}
	writers := make([][]int, len(c.Slots))
	needed := make([]bool, len(c.Instrs))
	var work []int
	for pc := range c.Instrs {
		if in := &c.Instrs[pc]; !in.Op.is(removable) && !in.Safe {
			needed[pc], work = true, append(work, pc)
		} else if in.Op != Nop {
			in.Writes(func(s Slot) { writers[s] = append(writers[s], pc) })
		}
	}
	for i := 0; i < len(work); i++ {
		c.Instrs[work[i]].Reads(func(s Slot) {
			for _, pc := range writers[s] {
				if !needed[pc] {
					needed[pc], work = true, append(work, pc)
				}
			}
			writers[s] = nil
		})
	}
	for pc := range c.Instrs {
		if !needed[pc] {
			c.Instrs[pc].Op = Nop
		}
	}
}

// Compact removes the Nops.
func (c *Code) Compact() {
	if !slices.ContainsFunc(c.Instrs, func(in Instr) bool { return in.Op == Nop }) {
		return
	}
	places, kept := make([]int32, len(c.Instrs)), c.Instrs[:0]
	for pc, in := range c.Instrs {
		places[pc] = int32(len(kept))
		if in.Op != Nop {
			kept = append(kept, in)
		}
	}
	for pc := range kept {
		if in := &kept[pc]; in.Op.HasPlace() {
			in.To = places[in.To]
		}
	}
	c.Instrs = kept
}

func (c *Code) rename(name func(Slot) Slot) {
	for pc := range c.Instrs {
		in := &c.Instrs[pc]
		in.D, in.A, in.B, in.C = name(in.D), name(in.A), name(in.B), name(in.C)
		for _, group := range [...][]Slot{in.In, in.Out} {
			for i, s := range group {
				group[i] = name(s)
			}
		}
	}
}

// coalesce makes one slot of the two in a Move or Copy when they are never live
// together. That is what lets `xs = xs + [x]` and `hero = heal(hero)` work in place.
func (c *Code) coalesce() {
	spans := findSpans(c)
	merged := make([]Slot, len(c.Slots))
	var name func(Slot) Slot
	name = func(s Slot) Slot {
		if merged[s] == None {
			return s
		}
		merged[s] = name(merged[s])
		return merged[s]
	}
	for pc := range c.Instrs {
		in := &c.Instrs[pc]
		if in.Op != Move && in.Op != Copy || c.Slots[in.A].Const {
			continue
		}
		small, large := name(in.A), name(in.D)
		if len(spans[small]) > len(spans[large]) {
			small, large = large, small
		}
		if small != large {
			if spans[large].overlaps(spans[small]) {
				continue
			}
			merged[small], spans[large] = large, spans[large].with(spans[small])
			if c.Slots[large].variable == nil {
				c.Slots[large].variable, c.Slots[large].word = c.Slots[small].variable, c.Slots[small].word
			}
			c.Slots[large].Bag = c.Slots[large].Bag && c.Slots[small].Bag
		}
		in.Op = Nop
	}
	c.rename(name)
}

// numberSlots keeps only the slots in use, lists first.
func (c *Code) numberSlots() {
	used := make([]bool, len(c.Slots))
	c.rename(func(s Slot) Slot { used[s] = s != None; return s })
	names, slots := make([]Slot, len(c.Slots)), make([]SlotInfo, 1)
	for _, lists := range [...]bool{true, false} {
		c.Lists = len(slots) // as it stands when the words' turn comes
		for s, info := range c.Slots {
			if used[s] && info.Stride > 0 == lists {
				names[s], slots = Slot(len(slots)), append(slots, info)
			}
		}
	}
	c.rename(func(s Slot) Slot { return names[s] })
	c.Slots = slots
}

// prepareCalls notes what each call must keep, and marks those that need keep nothing.
func (c *Code) prepareCalls() {
	if slices.ContainsFunc(c.Instrs, func(in Instr) bool { return in.Op == Call }) {
		c.saved = make([][]Slot, len(c.Instrs))
	}
	for pc := range int32(len(c.Instrs)) {
		call := &c.Instrs[pc]
		if call.Op != Call {
			continue
		}
		c.saved[pc] = slices.DeleteFunc(c.Live(pc+1), func(s Slot) bool { return slices.Contains(call.Out, s) })
		next := pc + 1
		for c.Instrs[next].Op == Jump && c.Instrs[next].To > next {
			next = c.Instrs[next].To
		}
		if then := c.Instrs[next]; c.purpose != Playing && then.Op == Return && slices.Equal(then.In, call.Out) {
			call.N = 1
		}
	}
}

// Reanalyse is for code that another package has rewritten, before it is run or asked what is live.
func (c *Code) Reanalyse() {
	c.live = findLiveness(c)
	c.prepareCalls()
}

// Saved returns the slots that the Call at pc must find unchanged when it returns.
func (c *Code) Saved(pc int32) []Slot { return c.saved[pc] }
