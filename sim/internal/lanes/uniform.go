package lanes

import "github.com/tableodds/tableodds/sim/internal/code"

// findUniform finds the words that are the same in every lane that has a use for them, such as the place in a
// `for`. Those are the ones that are worked out only from each other and from constants, and never while a
// waiting lane needs an older value.
func (l *layout) findUniform() {
	varies := make([]bool, len(l.Code.Slots))
	for s := range l.Code.Lists {
		varies[s] = s != int(code.None)
	}
	for pc, in := range l.instrs {
		if in.Op == code.Entry {
			for _, s := range l.Code.Live(int32(pc)) {
				varies[s] = true
			}
		}
	}
	for changed := true; changed; {
		changed = false
		for pc := range l.instrs {
			in := &l.instrs[pc]
			simple := code.Move <= in.Op && in.Op <= code.Compare || code.Map <= in.Op && in.Op <= code.Abs
			if !simple || l.masked[pc] || varies[in.A] || varies[in.B] || !l.holdsOperands(in) {
				in.Writes(func(s code.Slot) { changed, varies[s] = changed || !varies[s], true })
			}
		}
	}
	varies[code.None] = true
	l.varies = varies
}

// markUniform tells each instruction which of its words are uniform.
func (l *layout) markUniform() {
	inLanes := make([]bool, len(l.Code.Slots))
	for pc := range l.instrs {
		switch in := &l.instrs[pc]; {
		case !l.kept[pc], in.Op == code.Branch, !l.varies[in.D]:
		case (in.Op == code.Get || in.Op == code.Put) && l.itemRow(in) != 0 && l.holdsOperands(in):
			inLanes[in.A] = true
		default:
			in.Reads(func(s code.Slot) { inLanes[s] = true })
		}
	}
	for i := range l.Instrs {
		in := &l.Instrs[i]
		source := &l.instrs[in.Source]
		in.UniformA, in.UniformB = !l.varies[source.A], !l.varies[source.B]
		in.Scalar, in.Spread = !l.varies[source.D], inLanes[source.D]
	}
}
