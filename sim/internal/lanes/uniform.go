package lanes

import "github.com/tableodds/tableodds/sim/internal/code"

// markUniform finds the words that are the same in every lane that has a use for them, such as the place in a
// `for`. Those are the ones that are worked out only from each other and from constants, and never while a
// waiting lane needs an older value.
func (l *layout) markUniform() {
	varies := make([]bool, len(l.Code.Slots))
	for _, entry := range l.Entries {
		for _, s := range entry.Slots {
			varies[s] = true
		}
	}
	written := make([]bool, len(l.instrs))
	for i := range l.Instrs {
		in := &l.Instrs[i]
		written[in.Source] = in.Op == l.instrs[in.Source].Op && !in.Masked &&
			(in.Op == code.Move || in.Op == code.Bump || in.Op == code.Add || in.Op == code.Sub || in.Op == code.Map)
	}
	for changed := true; changed; {
		changed = false
		for pc := range l.instrs {
			if in := &l.instrs[pc]; !written[pc] || varies[in.A] || varies[in.B] {
				in.Writes(func(s code.Slot) { changed, varies[s] = changed || !varies[s], true })
			}
		}
	}
	uniform := func(s code.Slot) bool { return int(s) >= l.Code.Lists && s != code.None && !varies[s] }
	inLanes := l.readInLanes(uniform)
	for i := range l.Instrs {
		in := &l.Instrs[i]
		source := &l.instrs[in.Source]
		in.UniformA, in.UniformB = uniform(source.A), uniform(source.B)
		in.Scalar, in.Spread = uniform(source.D), inLanes[source.D]
	}
}

// readInLanes returns, by slot, whether some instruction reads it lane by lane.
func (l *layout) readInLanes(uniform func(code.Slot) bool) []bool {
	ops := make([]code.Op, len(l.instrs))
	for _, in := range l.Instrs {
		ops[in.Source] = in.Op
	}
	read := make([]bool, len(l.Code.Slots))
	for pc := range l.instrs {
		switch in := &l.instrs[pc]; {
		case !l.kept[pc], ops[pc] == code.Branch, uniform(in.D):
		case in.Op == code.Get && ops[pc] != code.Call:
		case in.Op == code.Put && ops[pc] != code.Call:
			read[in.A] = true
		default:
			in.Reads(func(s code.Slot) { read[s] = true })
		}
	}
	return read
}
