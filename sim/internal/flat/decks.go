package flat

import "github.com/tableodds/tableodds/sim/internal/code"

// countTaken stops a deck from moving up each time that its top card is taken. A word counts the cards
// that have gone, and they are dropped only when something other than a look at one card needs that.
func (c *Code) countTaken() {
	rule, first, taken := c.rule(), c.firstJumps(), make([]code.Slot, c.Lists)
	takes := make([]bool, len(rule))
	for pc := range int32(len(rule)) {
		if in := &rule[pc]; in.Op == code.Remove && c.readsFirstItem(pc, first) {
			if takes[pc] = true; taken[in.D] == code.None {
				taken[in.D] = c.newWord()
			}
		}
	}
	none := func(deck code.Slot) code.Instr { return code.Instr{Op: code.Move, D: taken[deck], A: c.number(0)} }
	for pc := range rule {
		if rule[pc].Op == code.Entry { // the trials that come in would have no count
			c.eachList(&rule[pc], func(deck code.Slot) { taken[deck] = code.None })
		}
	}
	before := map[int32][]code.Instr{}
	for pc := range int32(len(rule)) {
		in := &rule[pc]
		add := func(instrs ...code.Instr) { before[pc] = append(before[pc], instrs...) }
		switch counted := c.isList(in.A) && taken[in.A] != code.None; {
		case takes[pc] && taken[in.D] != code.None:
			add(code.Instr{Op: code.Toll, A: in.D})
			*in = code.Instr{Op: code.Bump, D: taken[in.D], A: taken[in.D], B: c.number(1)}
		case in.Op == code.Len && counted:
			whole := c.newWord()
			add(code.Instr{Op: code.Len, D: whole, A: in.A})
			*in = code.Instr{Op: code.Sub, D: in.D, A: whole, B: taken[in.A], Safe: true}
		case in.Op == code.Get && counted:
			place := c.newWord()
			add(code.Instr{Op: code.Add, D: place, A: taken[in.A], B: in.B, Safe: true})
			in.B = place
		default:
			in.Reads(func(s code.Slot) {
				if c.isList(s) && taken[s] != code.None {
					add(code.Instr{Op: code.Drop, D: s, A: taken[s]}, none(s))
				}
			})
			in.Writes(func(s code.Slot) {
				if c.isList(s) && taken[s] != code.None {
					add(none(s))
				}
			})
		}
	}
	c.expand(before)
}

// readsFirstItem reports whether the item of the Remove at pc has just been read from the top of its list.
func (c *Code) readsFirstItem(pc int32, first []int32) bool {
	remove := &c.Instrs[pc]
	from := int(pc) - len(remove.In)
	for word, s := range remove.In {
		if from < 0 || first[from+word+1] >= 0 {
			return false
		}
		if in := &c.Instrs[from+word]; in.Op != code.Get || in.A != remove.D || in.D != s || int(in.N) != word || !c.isNumber(in.B, 1) {
			return false
		}
	}
	return true
}
